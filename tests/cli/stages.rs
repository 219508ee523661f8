//! Every stage, as a command and in a study.
