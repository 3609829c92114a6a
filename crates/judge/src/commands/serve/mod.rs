//! `judge serve`: starts the server, and judges what it queues, on this machine or on workers.

mod claimed_work;
mod course_watch;
mod dispatching;
mod judging;
mod loaded_course;
mod problem_version;
mod served_problem;

use std::cell::OnceCell;
use std::path::PathBuf;
use std::rc::Rc;

use judge_cluster::IfUnreachable;
use judge_course::{Course, shorten};
use judge_model::error::{Error, Result};
use judge_model::event::{Event, Events};
use judge_report::progress::Progress;
use judge_server::{Queue, Server, ServerSetup};
use rustix::process::Signal;
use serde_json::json;
use tokio::signal::unix::{SignalKind, signal};

use self::course_watch::{CourseWatch, WatchedFiles};
use self::loaded_course::CourseLoader;
use crate::cli::args::{DataArgs, Global, IsolationChoice, ServeArgs};
use crate::cli::{Exit, output};
use crate::remote::Workers;

const DATA_FOLDER: &str = ".judge-data";
/// Programs give way to pages. Their limits are of CPU time, and a run that had to wait is repeated.
const NICENESS_OF_JUDGING: i32 = 10;

pub async fn command(global: &Global, args: &ServeArgs) -> Result<Exit> {
    if matches!(global.isolation, IsolationChoice::None) {
        return Err(Error::input("a server never runs with --isolation none, since any student could then read and change everything")
            .help("leave the flag out; `judge doctor` shows which levels work here"));
    }
    let course = Course::find(None)?;
    if course.discover()?.is_empty() {
        return Err(course.no_problems());
    }
    // A write past a limit on file sizes must fail as on a full disk, and not end the server.
    let _file_too_large =
        signal(SignalKind::from_raw(Signal::XFSZ.as_raw())).map_err(Error::judge)?;
    let data = data_folder(&args.data)?;
    let setup = ServerSetup::new(&args.listen, &data)?;
    let progress = Progress::without_bar();
    let workers =
        Workers::connect(&args.nats, IfUnreachable::KeepTrying, &progress.events()).await?;
    if workers.is_none() {
        // This changes only our own thread, and what it starts from now on. Failing costs only speed.
        let _ = rustix::process::nice(NICENESS_OF_JUDGING);
    }

    let queue = Rc::new(OnceCell::new());
    let loader = CourseLoader {
        global,
        data: &data,
        nats: &args.nats,
        events: with_results_sent_to(queue.clone(), progress.events()),
    };
    let files = WatchedFiles::of_course(&course.root).await;
    let first = loader.load(None).await?;
    let server = setup.start(first.served.clone())?;
    announce(global, &server, &loader.events)?;

    let lanes = first.engine.parallel_runs();
    let watch = CourseWatch::new(&loader, &server, first, files);
    let queue = queue.get_or_init(|| server.queue());
    match &workers {
        None => drop(tokio::join!(
            watch.follow_edits(),
            judging::judge_forever(queue, &watch, lanes)
        )),
        Some(workers) => {
            let dispatching = dispatching::dispatch_forever(queue, &watch, &workers.dispatcher);
            let serving = async { Ok(tokio::join!(watch.follow_edits(), dispatching)) };
            workers
                .during(serving, |fleet| queue.show_fleet(fleet))
                .await?;
        }
    }
    Ok(Exit::Success)
}

pub fn data_folder(args: &DataArgs) -> Result<PathBuf> {
    match &args.data {
        Some(folder) => Ok(folder.clone()),
        None => Ok(shorten(&Course::find_folder(None)?.join(DATA_FOLDER))),
    }
}

/// The engine starts before there is a queue, and has no job until then.
fn with_results_sent_to(queue: Rc<OnceCell<Queue>>, shown: Events) -> Events {
    Events::new(move |event| match (event, queue.get()) {
        (Event::TestFinished(test), Some(queue)) => {
            queue.finish_test(test.progress_id, test.index, test.result)
        }
        (event, _) => shown.send(event),
    })
}

fn announce(global: &Global, server: &Server, events: &Events) -> Result<()> {
    if server.is_exposed() {
        events.warning(format!(
            "listening on {} without TLS, so passwords and students' work cross the network in the clear; \
             under [server] in judge.toml, set `tls-certificate` and `tls-key`, or name the `proxy` that does TLS for you",
            server.listening_on()
        ));
    }
    let (address, link) = (server.address(), server.link_for_first_teacher()?);
    let started = json!({ "url": address, "listen": server.listening_on(), "link": link });
    output::print(global, &started, |page| {
        page.line(format!("Serving at {address}"));
        if let Some(link) = &link {
            page.line("There is no teacher yet. Open this link to make your account:");
            page.line(link);
        }
    })
}
