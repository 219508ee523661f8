//! How a [`HeatMap`] is drawn. One with too many rows or columns for their names is cut into
//! panels.

use std::ops::Range;

use super::Space;
use super::frame::{GAP, height_of, write_lines, write_turned_title};
use super::heat::Shading;
use crate::render::HeatMap;
use crate::render::drawing::{Anchor, Drawing, INK, LINE_HEIGHT, WHITE, font, point};

/// The room for the name of a row or a column.
pub const LONGEST_NAME: f32 = 100.0;
/// A cell of this width holds `100.0`.
const CELL_FOR_FIGURE: f32 = 24.0;
const WIDEST_CELL: f32 = 48.0;
const TALLEST_CELL: f32 = 16.0;
/// The height that is kept free for the names of the columns and for the legend.
const AROUND_GRID: f32 = 180.0;
const LEGEND_WIDTH: f32 = 100.0;
const LEGEND_STEPS: u8 = 20;

/// Where the cells lie.
struct Grid {
    row_names: Vec<String>,
    column_names: Vec<String>,
    /// Whether the names of the columns read upwards, being wider than a cell.
    has_turned_names: bool,
    left: f32,
    top: f32,
    cell_width: f32,
    cell_height: f32,
}

fn shortened(names: &[String], width: f32) -> Vec<String> {
    font::labels(names, LONGEST_NAME.min(0.4 * width), 1)
        .iter()
        .map(|lines| lines.concat())
        .collect()
}

/// The middle between two edges, moved as far as something of this length needs to stay on a page.
fn centred(length: f32, [start, end]: [f32; 2], page: f32) -> f32 {
    let half = (length + GAP) / 2.0;
    f32::midpoint(start, end).min(page - half).max(half)
}

impl Grid {
    fn of(map: &HeatMap, width: f32) -> Self {
        let row_names = map.row_names().to_vec();
        let column_names = map.column_names().to_vec();
        let names_width = LINE_HEIGHT + font::widest(&row_names) + 2.0 * GAP;
        let columns = column_names.len().max(1) as f32;
        let cell_width = ((width - names_width - GAP) / columns).min(WIDEST_CELL);
        let cell_height = if row_names.len() > 14 { LINE_HEIGHT } else { TALLEST_CELL };

        let widest_name = font::widest(&column_names);
        let has_turned_names = widest_name + 2.0 > cell_width;
        let top =
            LINE_HEIGHT + GAP + if has_turned_names { widest_name + GAP } else { LINE_HEIGHT };
        let left = names_width;
        Self { row_names, column_names, has_turned_names, left, top, cell_width, cell_height }
    }

    fn right(&self) -> f32 {
        self.left + self.cell_width * self.column_names.len() as f32
    }

    fn bottom(&self) -> f32 {
        self.top + self.cell_height * self.row_names.len() as f32
    }

    fn has_figures(&self) -> bool {
        self.cell_width >= CELL_FOR_FIGURE && self.cell_height >= LINE_HEIGHT
    }

    fn draw_names(&self, drawing: &mut Drawing) {
        for (row, name) in self.row_names.iter().enumerate() {
            let y = self.top + self.cell_height * (row as f32 + 0.5);
            drawing.text(name, point(self.left - GAP, y), Anchor::End, INK);
        }

        for (column, name) in self.column_names.iter().enumerate() {
            let x = self.left + self.cell_width * (column as f32 + 0.5);
            if self.has_turned_names {
                drawing.turned_text(name, point(x, self.top - GAP), Anchor::Start, INK);
            } else {
                drawing.text(name, point(x, self.top - 0.6 * LINE_HEIGHT), Anchor::Middle, INK);
            }
        }
    }

    fn draw_titles(&self, drawing: &mut Drawing, map: &HeatMap) {
        let (title, _) = &map.columns;
        let lines = font::wrap(title, drawing.width - GAP, 1);
        let middle = centred(font::widest(&lines), [self.left, self.right()], drawing.width);
        write_lines(drawing, &lines, point(middle, 0.0), Anchor::Middle);

        let (title, _) = &map.rows;
        let lines = font::wrap(title, drawing.height - GAP, 1);
        let middle = centred(font::widest(&lines), [self.top, self.bottom()], drawing.height);
        write_turned_title(drawing, &lines, middle);
    }

    fn draw_cells(&self, drawing: &mut Drawing, map: &HeatMap, shading: &Shading) {
        let columns = self.column_names.len().max(1);
        let seam = if self.has_figures() { 0.4 } else { 0.0 };
        for (index, cell) in map.cells.iter().enumerate() {
            let Some(value) = *cell else { continue };
            let x = self.left + self.cell_width * (index % columns) as f32;
            let y = self.top + self.cell_height * (index / columns) as f32;
            let far_corner = point(x + self.cell_width - seam, y + self.cell_height - seam);
            drawing.rectangle(point(x + seam, y + seam), far_corner, shading.colour(value));

            if self.has_figures() {
                let ink = if shading.strength(value) > 0.75 { WHITE } else { INK };
                let middle = point(x + self.cell_width / 2.0, y + self.cell_height / 2.0);
                drawing.text(&shading.figure(value), middle, Anchor::Middle, ink);
            }
        }
    }
}

/// A bar of the colours, with its top at `top` and its middle at `middle`.
fn draw_legend(drawing: &mut Drawing, shading: &Shading, middle: f32, top: f32) {
    let step_width = LEGEND_WIDTH / f32::from(LEGEND_STEPS + 1);
    let range = &shading.range;
    for step in 0..=LEGEND_STEPS {
        let share = f64::from(step) / f64::from(LEGEND_STEPS);
        let value = range.start + (range.end - range.start) * share;
        let x = middle - LEGEND_WIDTH / 2.0 + step_width * f32::from(step);
        // The steps overlap a little, or white seams would show between them.
        let far_corner = point(x + step_width + 0.3, top + 6.0);
        drawing.rectangle(point(x, top), far_corner, shading.colour(value));
        if step % (LEGEND_STEPS / 2) == 0 {
            let below = point(x + step_width / 2.0, top + 13.0);
            drawing.text(&shading.figure(value), below, Anchor::Middle, INK);
        }
    }
}

pub fn has_room_for_figures(map: &HeatMap, width: f32) -> bool {
    Grid::of(map, width).has_figures()
}

/// Some things in runs of like lengths, none longer than `most`.
fn runs(count: usize, most: f32) -> Vec<Range<usize>> {
    let length = count.div_ceil(count.div_ceil(most.max(1.0) as usize).max(1)).max(1);
    (0..count).step_by(length).map(|start| start..count.min(start + length)).collect()
}

pub fn panels(map: &HeatMap, Space { width, height }: Space) -> Vec<Drawing> {
    let shading = Shading::of(map);
    let [row_names, column_names] =
        [map.row_names(), map.column_names()].map(|names| shortened(names, width));
    let for_cells = width - LINE_HEIGHT - font::widest(&row_names) - 3.0 * GAP;

    let mut panels = Vec::new();
    for rows in runs(row_names.len(), (height - AROUND_GRID) / LINE_HEIGHT) {
        for columns in runs(column_names.len(), for_cells / LINE_HEIGHT) {
            let all_rows = map.cells.chunks(column_names.len());
            let cells =
                all_rows.skip(rows.start).take(rows.len()).flat_map(|row| &row[columns.clone()]);
            let part = HeatMap {
                value: map.value.clone(),
                rows: (map.rows.0.clone(), row_names[rows.clone()].to_vec()),
                columns: (map.columns.0.clone(), column_names[columns.clone()].to_vec()),
                cells: cells.copied().collect(),
            };
            panels.push(panel(&part, &shading, width));
        }
    }
    panels
}

fn panel(map: &HeatMap, shading: &Shading, width: f32) -> Drawing {
    let grid = Grid::of(map, width);

    // A small map takes less than the width, so that it stands in the middle of the page.
    let width = (grid.right() + GAP).max(LEGEND_WIDTH + 80.0).min(width).ceil();
    let unit = if map.value.is_rate { " (%)" } else { "" };
    let title = font::wrap(&format!("{}{unit}", map.value.title), width - GAP, 2);
    let legend_width = font::widest(&title).max(LEGEND_WIDTH + 36.0);
    let middle = centred(legend_width, [grid.left, grid.right()], width);
    let legend_top = grid.bottom() + 2.0 * GAP;
    let title_top = legend_top + 19.0;

    let mut drawing = Drawing::new(width, title_top + height_of(&title) + 1.0);
    grid.draw_titles(&mut drawing, map);
    grid.draw_names(&mut drawing);
    grid.draw_cells(&mut drawing, map, shading);
    draw_legend(&mut drawing, shading, middle, legend_top);
    write_lines(&mut drawing, &title, point(middle, title_top), Anchor::Middle);
    drawing
}
