//! Our errors as Python exceptions, with the same messages.

use pyo3::PyErr;

use crate::error::Error;

pyo3::import_exception!(schnap.errors, InputError);
pyo3::import_exception!(schnap.errors, RunError);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(message) => InputError::new_err(message),
            Error::Failed(message) => RunError::new_err(message),
        }
    }
}
