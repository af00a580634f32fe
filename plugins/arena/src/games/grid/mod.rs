//! `path grid`: the problems of a Moving AI scenario, or one route.

mod picture;
mod preparation;
mod scenario;

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use search_core::path::Answer;
use search_core::{ParseError, Stop};
use search_core_grid::{Direction, Map, Point, Problem, RoutePuzzle, Router, Terrain, length, read_scenario};
use serde_json::json;

use self::preparation::Preparation;
use arena::options::{Format, Limits};
use arena::{Bytes, Error, ProgressMonitor, Result, Verb, Verbs, files, note, parse_count, parse_duration, terminal};

pub(super) const ABOUT: &str = "Moving AI maps and scenarios";

/// The largest map, with `\r\n` after each row and room to spare.
const MAX_MAP_SIZE: Bytes = Bytes(65 << 20);

pub(super) fn add_verbs(verbs: &mut Verbs) {
    verbs.add::<Path>();
}

#[derive(clap::Args)]
struct Path {
    /// The .map file. - is standard input
    map: PathBuf,
    /// The .scen file. - is standard input
    #[arg(required_unless_present_any = ["from", "to", "svg"], conflicts_with_all = ["from", "to", "svg"])]
    scenario: Option<PathBuf>,
    /// In place of a scenario, find one route from this cell. 0,0 is the top left
    #[arg(long, value_name = "X,Y", requires = "to", allow_hyphen_values = true)]
    from: Option<Point>,
    /// The cell that the route from --from goes to
    #[arg(long, value_name = "X,Y", requires = "from", allow_hyphen_values = true)]
    to: Option<Point>,
    /// Draw the map, that route and the cells expanded in this file
    #[arg(long, value_name = "FILE", requires = "from")]
    svg: Option<PathBuf>,
    /// Exit with status 1 unless every length is the one that the scenario lists
    #[arg(long, conflicts_with = "from")]
    check: bool,
    /// Give up a problem after this long, such as 200ms, and print `unknown`
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    /// Give up a problem after expanding this many nodes, and print `unknown`
    #[arg(long, value_parser = parse_count)]
    nodes: Option<u64>,
    #[command(flatten)]
    preparation: preparation::Options,
    #[command(flatten)]
    format: Format,
}

impl Verb for Path {
    const NAME: &'static str = "path";
    const ABOUT: &'static str = "Find shortest routes";
    const EXAMPLE: &'static str = "city.map city.map.scen --check";

    fn run(self, out: &mut dyn Write) -> Result {
        if self.map.as_os_str() == "-" && self.scenario.as_ref().is_some_and(|path| path.as_os_str() == "-") {
            return Err(Error::input("only one of the map and the scenario can be standard input"));
        }
        self.svg.as_deref().map_or(Ok(()), |svg| files::check_output("--svg", svg, &[&self.map]))?;
        let map = files::read_text(&self.map, MAX_MAP_SIZE)?.parse::<Map>();
        let map = map.map_err(|error| error.at(files::name(&self.map)))?;
        match (&self.scenario, self.from.zip(self.to)) {
            (Some(scenario), _) => self.solve_scenario(&map, scenario, out),
            (None, Some((start, goal))) => self.solve_one(&map, start, goal, out),
            (None, None) => Err(Error::input("give a scenario, or --from and --to")),
        }
    }
}

impl Path {
    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.time, limits.nodes) = (self.time, self.nodes);
        limits
    }

    fn solve_one(&self, map: &Map, start: Point, goal: Point, out: &mut dyn Write) -> Result {
        for (option, point) in [("--from", start), ("--to", goal)] {
            RoutePuzzle::new(map, point, point).map_err(|error| Error::at(option, error))?;
            if map.terrain(point) == Terrain::Blocked {
                note(format_args!("warning: {option}: {point} is blocked"));
            }
        }
        let (mut router, monitor, started) = (Router::new(map), ProgressMonitor::new("routing"), Instant::now());
        Preparation::new(&self.preparation, map, self.nodes.is_some())?.consider(&mut router, 1, &monitor.budget());
        let answer = router.route(start, goal, &self.limits().apply(monitor.budget()));
        monitor.finish()?;
        if answer == Answer::Stopped(Stop::Memory) {
            return Err(Error::input(Stop::Memory));
        }
        let expanded = router.statistics().nodes;
        note(format_args!("{expanded} nodes expanded, {:.2?}", started.elapsed()));
        if let Some(path) = &self.svg {
            let svg = picture::svg(map, [start, goal], &cells(start, &answer).unwrap_or_default(), router.expanded());
            files::write_or_print(path, svg.as_bytes(), out)?;
            if path.as_os_str() == "-" {
                return Ok(());
            }
        }
        self.write(&self.line(None, start, &answer, expanded), out)
    }

    fn write(&self, line: &str, out: &mut dyn Write) -> Result {
        if terminal::is_active() && !self.format.json {
            return terminal::write_row(&[("Length", 0, line)], out);
        }
        Ok(writeln!(out, "{line}")?)
    }

    fn solve_scenario(&self, map: &Map, scenario: &std::path::Path, out: &mut dyn Write) -> Result {
        let (text, name) = (scenario::read(scenario, &self.map, map)?, files::name(scenario));
        let problems = read_scenario(&text, map).map_err(|error| error.at(&name))?;
        let place = |problem: &Problem<'_>| format!("{name}, line {}", problem.line);
        // Only a warning, because files get renamed.
        let own = self.map.file_name().filter(|&name| name != "-");
        if let Some(problem) = own.and_then(|own| problems.iter().find(|one| !own.eq_ignore_ascii_case(one.map))) {
            note(format_args!("warning: {} names the map {}", place(problem), ParseError::quote(problem.map)));
        }
        // The status of a check depends on every problem, whether or not their answers are read.
        let out = if self.check { &mut files::IgnoreClosedPipe(out) } else { out };

        let mut preparation = Preparation::new(&self.preparation, map, self.nodes.is_some())?;
        let (mut router, monitor, started) = (Router::new(map), ProgressMonitor::new("routing"), Instant::now());
        let (mut differing, mut first_differing) = (0, None);
        for (done, problem) in problems.iter().enumerate() {
            preparation.consider(&mut router, problems.len() - done, &monitor.budget());
            let answer = router.route(problem.start, problem.goal, &self.limits().apply(monitor.budget()));
            let work = router.statistics().nodes;
            preparation.count(problem.start, work);
            match answer {
                Answer::Stopped(Stop::Interrupted) => break,
                Answer::Stopped(Stop::Memory) => return Err(Error::at(place(problem), Stop::Memory)),
                _ => self.write(&self.line(Some(problem.line), problem.start, &answer, work), out)?,
            }
            if !agrees(problem, &answer) {
                differing += 1_usize;
                first_differing.get_or_insert_with(|| (problem, length_text(&answer)));
            }
        }
        monitor.finish()?;
        let (count, expanded) = (problems.len(), preparation.expanded);
        note(format_args!("{count} problems, {expanded} nodes expanded, {:.2?}", started.elapsed()));
        match first_differing.filter(|_| self.check) {
            None => Ok(()),
            Some((problem, found)) => Err(Error::False(format!(
                "{}: the length is {found}, not {}; {differing} of {count} problems differ",
                place(problem),
                problem.listed_length,
            ))),
        }
    }

    /// What is printed for the problem on a line of this `number`.
    fn line(&self, number: Option<usize>, start: Point, answer: &Answer<Direction>, expanded: u64) -> String {
        if !self.format.json {
            return match answer {
                Answer::Stopped(stop) if terminal::is_active() => format!("unknown; {stop}, so raise that limit"),
                _ => length_text(answer),
            };
        }
        let route = cells(start, answer).map(|cells| cells.iter().map(|point| [point.x, point.y]).collect::<Vec<_>>());
        let outcome = if route.is_some() { "found".into() } else { length_text(answer) };
        let length = answer.path().map(|path| length(path.cost()));
        json!({ "line_number": number, "outcome": outcome, "length": length, "nodes": expanded, "route": route })
            .to_string()
    }
}

fn length_text(answer: &Answer<Direction>) -> String {
    match answer {
        Answer::Found(path) => format!("{:.8}", length(path.cost())),
        Answer::Unreachable => "none".into(),
        _ => "unknown".into(),
    }
}

/// Beyond its rounding, a listed length may have been summed in single precision. It is 0 or less where there is no route.
fn agrees(problem: &Problem<'_>, answer: &Answer<Direction>) -> bool {
    let listed = problem.listed_length;
    match answer {
        Answer::Found(path) => (length(path.cost()) - listed).abs() <= problem.rounding + 1e-5 * listed,
        Answer::Unreachable => listed <= 0.0,
        _ => false,
    }
}

/// The cells of the route, if there is one, with both its ends.
fn cells(start: Point, answer: &Answer<Direction>) -> Option<Vec<Point>> {
    let later = answer.path()?.moves().iter().scan(start, |at, &direction| {
        *at = at.step(direction);
        Some(*at)
    });
    Some(std::iter::once(start).chain(later).collect())
}
