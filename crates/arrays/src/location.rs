//! Where a path leads, however it is spelt.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

/// As on Linux. A longer chain is a loop, and fails when it is opened.
const MAX_LINKS: usize = 40;

/// The absolute path with every symbolic link followed. Its last parts, and a link's target, need not exist yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    follow(&mut resolved, &std::path::absolute(path).unwrap_or(path.to_owned()), &mut 0);
    resolved
}

fn follow(resolved: &mut PathBuf, path: &Path, links: &mut usize) {
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(resolved.pop()),
            Component::Prefix(_) | Component::RootDir => resolved.push(component),
            Component::Normal(name) => {
                resolved.push(name);
                if *links < MAX_LINKS
                    && let Ok(target) = fs::read_link(&resolved)
                {
                    *links += 1;
                    resolved.pop();
                    follow(resolved, &target, links);
                }
            }
        }
    }
}

/// Equal for two paths to one file or folder, whether it exists or not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    #[cfg(unix)]
    Inode(u64, u64),
    Path(PathBuf),
}

impl Identity {
    pub(crate) fn of(path: &Path) -> Identity {
        Identity::of_existing(path).unwrap_or_else(|_| {
            // `new/../old` exists as soon as `new` has been made.
            let resolved = resolve(path);
            Identity::of_existing(&resolved).unwrap_or_else(|_| Identity::of_new(resolved))
        })
    }

    #[cfg(unix)]
    fn of_existing(path: &Path) -> io::Result<Identity> {
        path.metadata().map(|metadata| Identity::of_metadata(&metadata))
    }

    #[cfg(not(unix))]
    fn of_existing(path: &Path) -> io::Result<Identity> {
        path.canonicalize().map(Identity::Path)
    }

    #[cfg(unix)]
    fn of_metadata(metadata: &fs::Metadata) -> Identity {
        use std::os::unix::fs::MetadataExt;
        Identity::Inode(metadata.dev(), metadata.ino())
    }

    fn of_new(resolved: PathBuf) -> Identity {
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        Identity::Path(match ignores_case {
            true => resolved.as_os_str().to_ascii_lowercase().into(),
            false => resolved,
        })
    }
}

/// Our standard output or error, if `path` leads to the same file, as `/dev/stdout` does.
#[cfg(unix)]
pub(crate) fn own_stream(path: &Path) -> Option<File> {
    use std::os::fd::AsFd;
    let identity = Identity::of_existing(path).ok()?;
    let streams =
        [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    streams.into_iter().flatten().map(File::from).find(|stream| {
        stream.metadata().is_ok_and(|metadata| Identity::of_metadata(&metadata) == identity)
    })
}

#[cfg(not(unix))]
pub(crate) fn own_stream(_: &Path) -> Option<File> {
    None
}

/// A device, a pipe or a socket: it takes bytes, and holds none that could be lost.
pub(crate) fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// The path stands for a file that is open already, and not for a name in a folder.
pub(crate) fn names_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"].iter().any(|it| path.starts_with(it))
}
