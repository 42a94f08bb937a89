//! A scene turned into pixels.
