//! The thread that starts programs. Root folder, capabilities and seccomp filters belong to a thread and are
//! inherited, so this one takes them on once and the rest of the supervisor stays free to mount, measure and kill.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Instant;

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};
use rustix::process::{Pid, Resource, Rlimit, Signal};

use super::cores::Cores;
use super::scratch::HARD_CAP_SLACK;
use super::{Step, check};
use crate::RunRequest;

const CHILD_STACK_BYTES: usize = 64 * 1024;

/// What the isolation level contributes to a launch.
#[derive(Default)]
pub struct Place {
    pub work: PathBuf,
    pub tmp: PathBuf,
    pub ruleset: Option<OwnedFd>,
    pub task_limit: Option<u32>,
}

/// Everything the child needs, prepared so that it allocates nothing.
pub struct Launch {
    command: Vec<CString>,
    env: Vec<CString>,
    cwd: CString,
    stdio: [OwnedFd; 3],
    rlimits: Vec<(Resource, u64)>,
    ruleset: Option<OwnedFd>,
}

impl Launch {
    pub fn new(request: &RunRequest, place: Place, stdio: [OwnedFd; 3]) -> io::Result<Self> {
        let limits = &request.limits;
        let mut rlimits = vec![
            (Resource::Core, 0),
            (Resource::Stack, limits.stack_bytes),
            (Resource::Nofile, limits.open_files.into()),
            (Resource::Fsize, limits.scratch_bytes + HARD_CAP_SLACK),
            // A backstop, should the keeper and the supervisor be killed together.
            (Resource::Cpu, limits.cpu.as_secs() + 2),
        ];
        rlimits.extend(
            place
                .task_limit
                .map(|tasks| (Resource::Nproc, tasks.into())),
        );
        for (resource, value) in &mut rlimits {
            *value = rustix::process::getrlimit(*resource)
                .maximum
                .map_or(*value, |ceiling| ceiling.min(*value));
        }
        let tmp = place.tmp.to_string_lossy();
        let given = request
            .env
            .iter()
            .map(|(name, value)| format!("{name}={value}"));
        let env = given.chain([format!("HOME={tmp}"), format!("TMPDIR={tmp}")]);
        Ok(Self {
            command: request
                .command
                .iter()
                .map(|word| CString::new(word.as_str()))
                .collect::<Result<_, _>>()?,
            env: env.map(CString::new).collect::<Result<_, _>>()?,
            cwd: CString::new(
                request
                    .cwd
                    .as_ref()
                    .unwrap_or(&place.work)
                    .as_os_str()
                    .as_bytes(),
            )?,
            stdio,
            rlimits,
            ruleset: place.ruleset,
        })
    }
}

pub struct Child {
    pub pid: Pid,
    /// Readable once the process has exited.
    pub pidfd: OwnedFd,
    pub started: Instant,
}

pub struct Launcher {
    launches: SyncSender<Launch>,
    children: Receiver<io::Result<Child>>,
}

impl Launcher {
    /// Runs `restrict` on the new thread. The function that is returned waits for that, and gives what it made.
    pub fn start<T: Send + 'static>(
        cores: Option<Cores>,
        restrict: impl FnOnce() -> io::Result<T> + Send + 'static,
    ) -> io::Result<impl FnOnce() -> io::Result<(Self, T)>> {
        let (launches, launch_queue) = mpsc::sync_channel::<Launch>(1);
        let (child_sender, children) = mpsc::sync_channel(1);
        let (ready_sender, ready) = mpsc::sync_channel(1);
        std::thread::Builder::new().spawn(move || {
            let mut stack = Box::<[u128]>::new_uninit_slice(CHILD_STACK_BYTES / size_of::<u128>());
            let failure = match FailureSlot::new() {
                Ok(slot) => slot,
                Err(error) => return drop(ready_sender.send(Err(error))),
            };
            let _ = ready_sender.send(restrict());
            for (number, launch) in launch_queue.iter().enumerate() {
                cores.iter().for_each(|cores| cores.settle_at(number));
                let child = spawn(&launch, cores.as_ref(), &mut stack, &failure);
                // Our ends of its pipes must be closed before anyone waits for their end of file.
                drop(launch);
                let _ = child_sender.send(child);
            }
        })?;
        Ok(move || {
            Ok((
                Self { launches, children },
                ready.recv().map_err(io::Error::other)??,
            ))
        })
    }

    pub fn launch(&self, launch: Launch) -> io::Result<Child> {
        self.launches
            .send(launch)
            .map_err(|_| io::Error::other("the launcher thread has ended"))?;
        self.children.recv().map_err(io::Error::other)?
    }
}

/// The step at which a child failed, and its errno.
type Failure = (&'static str, i32);

/// Memory that stays shared with each child, through which it can say why it never reached its program.
struct FailureSlot(*mut Option<Failure>);

impl FailureSlot {
    fn new() -> io::Result<Self> {
        let (size, access) = (
            size_of::<Option<Failure>>(),
            ProtFlags::READ | ProtFlags::WRITE,
        );
        // SAFETY: a new mapping at an address of the kernel's choice disturbs no other. It is never unmapped.
        let page = unsafe { mmap_anonymous(std::ptr::null_mut(), size, access, MapFlags::SHARED) }?;
        let slot = Self(page.cast());
        slot.set(None);
        Ok(slot)
    }

    fn set(&self, failure: Option<Failure>) {
        // SAFETY: the page is live and aligned, and the launcher is suspended while a child uses it.
        unsafe { self.0.write_volatile(failure) }
    }

    fn take(&self) -> Option<Failure> {
        // SAFETY: as above. A child is a copy of us, so its static string lies at the same address here.
        unsafe { self.0.read_volatile() }.inspect(|_| self.set(None))
    }
}

/// What the child uses until it calls `execve`.
struct Handover<'a> {
    launch: &'a Launch,
    cores: Option<&'a Cores>,
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    failure: &'a FailureSlot,
}

fn spawn(
    launch: &Launch,
    cores: Option<&Cores>,
    stack: &mut [MaybeUninit<u128>],
    failure: &FailureSlot,
) -> io::Result<Child> {
    let program = launch
        .command
        .first()
        .ok_or_else(|| io::Error::other("the command is empty"))?;
    let pointers = |words: &[CString]| {
        words
            .iter()
            .map(|word| word.as_ptr())
            .chain([std::ptr::null()])
            .collect()
    };
    let mut handover = Handover {
        launch,
        cores,
        argv: pointers(&launch.command),
        envp: pointers(&launch.env),
        failure,
    };
    // Not CLONE_VM: a program's peak memory starts from that of the address space which it leaves at `exec`. Ours
    // holds over 2 MiB even when pared down, while a copy has none of our code resident.
    let flags = libc::CLONE_VFORK | libc::CLONE_PIDFD | libc::SIGCHLD;
    let mut pidfd: c_int = -1;
    let started = Instant::now();
    let top = stack.as_mut_ptr_range().end.cast();
    // SAFETY: the child runs on its own copy of the stack and of `handover`. It neither allocates nor locks, so the
    // state in which our other threads were copied does not matter.
    let pid = check(unsafe {
        libc::clone(
            child_main,
            top,
            flags,
            (&raw mut handover).cast(),
            &raw mut pidfd,
        )
    })
    .step("start a process")?;
    let pid = Pid::from_raw(pid as i32).filter(|_| pidfd >= 0);
    let pid = pid.ok_or_else(|| {
        io::Error::other("the kernel has no process descriptors (needs Linux 5.3)")
    })?;
    // SAFETY: CLONE_PIDFD has just made this descriptor, and nothing else owns it.
    let pidfd = unsafe { OwnedFd::from_raw_fd(pidfd) };
    match failure.take() {
        Some((step, errno)) => Err(io::Error::from_raw_os_error(errno))
            .step(format_args!("{step} {}", program.to_string_lossy())),
        None => Ok(Child {
            pid,
            pidfd,
            started,
        }),
    }
}

extern "C" fn child_main(handover: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes a live `Handover`, and this process has the only use of its copy.
    let handover = unsafe { &*handover.cast::<Handover<'_>>() };
    handover.cores.into_iter().for_each(Cores::release);
    let (step, error) = prepare_child(handover.launch).err().unwrap_or_else(|| {
        // SAFETY: both arrays end in null and point into strings that the launch keeps alive.
        unsafe {
            libc::execve(
                handover.argv[0],
                handover.argv.as_ptr(),
                handover.envp.as_ptr(),
            )
        };
        ("execute", io::Error::last_os_error())
    });
    handover
        .failure
        .set(Some((step, error.raw_os_error().unwrap_or(libc::EIO))));
    127
}

fn prepare_child(launch: &Launch) -> Result<(), (&'static str, io::Error)> {
    let failed =
        |step: &'static str| move |errno: rustix::io::Errno| (step, io::Error::from(errno));
    let [stdin, stdout, stderr] = &launch.stdio;
    rustix::process::setsid().map_err(failed("start a session for"))?;
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))
        .map_err(failed("tie our life to"))?;
    rustix::stdio::dup2_stdin(stdin).map_err(failed("redirect the input of"))?;
    rustix::stdio::dup2_stdout(stdout).map_err(failed("redirect the output of"))?;
    rustix::stdio::dup2_stderr(stderr).map_err(failed("redirect the errors of"))?;
    rustix::process::chdir(launch.cwd.as_c_str()).map_err(failed("enter the working folder of"))?;
    for &(resource, value) in &launch.rlimits {
        let limit = Rlimit {
            current: Some(value),
            maximum: Some(value),
        };
        rustix::process::setrlimit(resource, limit).map_err(failed("set the limits of"))?;
    }
    if let Some(ruleset) = &launch.ruleset {
        // SAFETY: the call takes two integers and touches no memory.
        check(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
            .map_err(|error| ("apply Landlock to", error))?;
    }
    Ok(())
}
