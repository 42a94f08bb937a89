//! Tells the compiler which way the code of a turn usually goes. It guesses badly by itself, and a
//! jump that is taken costs several that are not.

/// A condition that seldom holds. As a function, it would be simplified away before it is inlined.
macro_rules! rarely {
    ($holds:expr) => {
        if $holds {
            std::hint::cold_path();
            true
        } else {
            false
        }
    };
}

/// Like `?`, which the compiler expects to fail.
macro_rules! surely {
    ($result:expr) => {
        match $result {
            Ok(value) => value,
            Err(fault) => {
                std::hint::cold_path();
                return Err(fault);
            }
        }
    };
}

pub(super) use {rarely, surely};
