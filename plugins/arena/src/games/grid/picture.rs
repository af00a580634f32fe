//! A map as SVG, with a route and the cells that its search expanded.

use std::fmt::Write;

use search_core_grid::{Map, Point, Terrain};

/// The picture's longer side, in pixels.
const PIXELS: f32 = 800.0;

pub(super) fn svg(map: &Map, ends: [Point; 2], route: &[Point], expanded: impl Iterator<Item = Point>) -> String {
    let (width, height) = (map.width(), map.height());
    // Lines and marks keep their size on the screen, however many cells there are.
    let pixel = f32::from(width.max(height)) / PIXELS;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{:.0}\" height=\"{:.0}\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#f7f5ef\"/>\n",
        (f32::from(width) / pixel).ceil(),
        (f32::from(height) / pixel).ceil(),
    );
    let cells_of = |kind| {
        let cells = (0..height).flat_map(move |y| (0..width).map(move |x| Point::new(x, y)));
        cells.filter(move |&point| map.terrain(point) == kind)
    };
    svg += &layer("water", "#9ecbe8", cells_of(Terrain::Water));
    svg += &layer("blocked", "#4a4f57", cells_of(Terrain::Blocked));
    svg += &layer("expanded", "#f3c878", expanded);

    // The ends, and the cells at which the route turns.
    let step = |from: Point, to: Point| (to.x.wrapping_sub(from.x), to.y.wrapping_sub(from.y));
    let turns = route.windows(3).filter(|cells| step(cells[0], cells[1]) != step(cells[1], cells[2]));
    let corners = route.first().into_iter().chain(turns.map(|cells| &cells[1])).chain(route.last());
    let points = corners.map(|Point { x, y }| format!("{x}.5,{y}.5")).collect::<Vec<_>>().join(" ");
    let _ = writeln!(
        svg,
        "<polyline points=\"{points}\" fill=\"none\" stroke=\"#d1342b\" stroke-width=\"{}\" stroke-linejoin=\"round\">\
         <title>route</title></polyline>",
        (3.0 * pixel).max(0.12),
    );
    for (Point { x, y }, (name, colour)) in ends.into_iter().zip([("start", "#1c8a43"), ("goal", "#1f4fa3")]) {
        let radius = (7.0 * pixel).max(0.3);
        let _ = writeln!(
            svg,
            "<circle cx=\"{x}.5\" cy=\"{y}.5\" r=\"{radius}\" fill=\"{colour}\"><title>{name} {x},{y}</title></circle>"
        );
    }
    svg + "</svg>\n"
}

/// One path that covers `cells`, which come row by row, with a line for each run of them.
fn layer(name: &str, colour: &str, cells: impl Iterator<Item = Point>) -> String {
    let (mut cells, mut runs) = (cells.peekable(), String::new());
    while let Some(Point { x, y }) = cells.next() {
        let length = (1..).find(|length| cells.next_if_eq(&Point::new(x + length, y)).is_none()).unwrap_or(1);
        let _ = write!(runs, "M{x} {y}.5h{length}");
    }
    format!("<path d=\"{runs}\" stroke=\"{colour}\" shape-rendering=\"crispEdges\"><title>{name}</title></path>\n")
}
