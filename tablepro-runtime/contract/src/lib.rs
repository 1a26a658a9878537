//! Shapes, compatibility rules, the deprecation lifecycle and the lock format.
