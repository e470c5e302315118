//! A program with every process that it starts. Dropping it ends them all, and so does the end of this process.
//!
//! On Unix it is a process group, which [`reaper`](super::reaper) watches. On Windows it is a job object, which the
//! system ends when its last handle closes.

pub use platform::Tree;

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, ExitStatus};

    use rustix::process::{Pid, Signal, kill_process_group};

    use crate::child::{Pipes, reaper};

    pub struct Tree(Child);

    impl Tree {
        pub fn start(mut command: Command) -> io::Result<(Tree, Pipes)> {
            reaper::start();
            let mut leader = command.process_group(0).spawn()?;
            reaper::watch(leader.id());
            let pipes =
                Pipes { input: leader.stdin.take(), output: leader.stdout.take(), errors: leader.stderr.take() };
            Ok((Tree(leader), pipes))
        }

        /// How the program itself ended, if it has.
        pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
            let Tree(leader) = self;
            leader.try_wait()
        }
    }

    impl Drop for Tree {
        fn drop(&mut self) {
            let Tree(leader) = self;
            let _ = kill_process_group(Pid::from_child(leader), Signal::KILL);
            // It may have left its own group.
            let _ = leader.kill();
            reaper::forget(leader.id());
            let _ = leader.wait();
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::io;
    use std::process::{Command, ExitStatus};

    use process_wrap::std::{ChildWrapper, CommandWrap, JobObject, KillOnDrop};

    use crate::child::Pipes;

    pub struct Tree(Box<dyn ChildWrapper>);

    impl Tree {
        pub fn start(command: Command) -> io::Result<(Tree, Pipes)> {
            let mut job = CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn()?;
            let pipes = Pipes { input: job.stdin().take(), output: job.stdout().take(), errors: job.stderr().take() };
            Ok((Tree(job), pipes))
        }

        /// How the program itself ended, if it has. The job would wait for all that it started too.
        pub fn status(&mut self) -> io::Result<Option<ExitStatus>> {
            let Tree(job) = self;
            job.inner_mut().try_wait()
        }
    }

    impl Drop for Tree {
        fn drop(&mut self) {
            let Tree(job) = self;
            let _ = job.start_kill();
        }
    }
}
