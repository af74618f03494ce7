//! The command line and the exit code of an example.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use super::reader::File;

/// The file that a program was given, if any. It takes one at most, and no option.
pub fn sole_argument(usage: &str) -> Result<Option<File>, String> {
    match &std::env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [] => Ok(None),
        [path] if !path.to_string_lossy().starts_with('-') => File::open(path).map(Some),
        _ => Err(format!("usage: {usage}")),
    }
}

/// The argument after `--svg`. Insisting on its ending keeps an input from being overwritten by mistake.
pub fn svg_path(argument: Option<OsString>, usage: &str) -> Result<PathBuf, String> {
    let path = argument.map(PathBuf::from).filter(|path| path.extension() == Some("svg".as_ref()));
    path.ok_or(format!("--svg needs a name that ends in .svg\n{usage}"))
}

/// Prints a program's error, if it had one, and gives its exit code.
pub fn report(outcome: Result<(), Box<dyn std::error::Error>>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
