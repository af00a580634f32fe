//! Connect-N.
