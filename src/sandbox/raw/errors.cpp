// Carries an error of Luau's, which is a C++ exception, past Rust's `catch_unwind`, which would abort at one.

#include <exception>

// Calls `body`, and returns the error that it raised or null. A Rust panic passes through.
extern "C" std::exception_ptr* codemon_hold_error(void (*body)(void*), void* data) noexcept(false) {
    try {
        body(data);
        return nullptr;
    } catch (const std::exception&) {
        return new std::exception_ptr(std::current_exception());
    }
}

extern "C" [[noreturn]] void codemon_raise_error(std::exception_ptr* held) noexcept(false) {
    std::exception_ptr error = *held;
    delete held;
    std::rethrow_exception(error);
}
