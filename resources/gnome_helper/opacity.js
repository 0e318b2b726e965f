// Finds where nothing shows through a window. Mutter knows, but has no call for it.

import Cairo from 'cairo';
import GdkPixbuf from 'gi://GdkPixbuf';
import GLib from 'gi://GLib';

// One clear pixel in a cell of this size still lowers the cell's mean alpha.
const CELL = 8;
const OPAQUE = 255;

/** A window's mean alpha by cells. The colours are dropped, and GJS can read a surface only by way of a file. */
function alphaCells(image) {
    const columns = Math.floor(image.getWidth() / CELL);
    const rows = Math.floor(image.getHeight() / CELL);
    const cells = new Cairo.ImageSurface(Cairo.Format.A8, columns, rows);
    const context = new Cairo.Context(cells);
    context.scale(1 / CELL, 1 / CELL);
    context.setSourceSurface(image, 0, 0);
    context.paint();
    context.$dispose();
    const path = GLib.build_filenamev([GLib.get_user_runtime_dir(), 'handrail-helper', 'alpha.png']);
    try {
        cells.writeToPNG(path);
        return GdkPixbuf.Pixbuf.new_from_file(path);
    } finally {
        GLib.unlink(path);
    }
}

/** The opaque cells of each row, as runs of [first, one past the last]. */
function opaqueRuns(cells) {
    const pixels = cells.get_pixels();
    const {width, height, rowstride, n_channels: channels} = cells;
    return Array.from({length: height}, (_, row) => {
        const runs = [];
        for (let column = 0; column < width; column++) {
            if (pixels[row * rowstride + column * channels] !== OPAQUE)
                continue;
            if (runs.at(-1)?.[1] === column)
                runs.at(-1)[1]++;
            else
                runs.push([column, column + 1]);
        }
        return runs;
    });
}

/** Rectangles that count from the window's own corner, in the stage's units. */
export function opaqueArea(id) {
    const actor = global.get_window_actors().find(one => one.meta_window.get_id() === id);
    const image = actor?.get_image(null);
    if (!image || Math.min(image.getWidth(), image.getHeight()) < CELL)
        return [];
    const side = CELL * actor.width / image.getWidth();
    const rows = opaqueRuns(alphaCells(image));
    image.finish();
    const rects = [];
    let top = 0;
    rows.forEach((runs, row) => {
        if (String(rows[row + 1]) === String(runs))
            return;
        for (const [first, end] of runs)
            rects.push([first * side, top * side, (end - first) * side, (row + 1 - top) * side]);
        top = row + 1;
    });
    return rects;
}
