// Describes the windows, the focus and the monitors. Places are the stage's, as left, top, width and height.

import Clutter from 'gi://Clutter';
import Gio from 'gi://Gio';
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';

import * as Main from 'resource:///org/gnome/shell/ui/main.js';

const {WindowType} = Meta;
const SHELLS_PID = new Gio.Credentials().get_unix_pid();
const MENUS = [WindowType.DROPDOWN_MENU, WindowType.POPUP_MENU, WindowType.COMBO];
const NO_APP_WINDOWS = [
    WindowType.DESKTOP, WindowType.DOCK, WindowType.NOTIFICATION, WindowType.SPLASHSCREEN, WindowType.TOOLTIP,
];

function asList({x, y, width, height}) {
    return [x, y, width, height];
}

/** Where an actor and its children are drawn, with any animation applied. One that awaits its layout has no place. */
function placesOf(actor) {
    const extents = actor.get_transformed_extents();
    const own = [extents.get_x(), extents.get_y(), extents.get_width(), extents.get_height()];
    const parts = actor.get_children().filter(child => child.visible).flatMap(placesOf);
    return own.every(Number.isFinite) ? [own, ...parts] : parts;
}

function around(places) {
    const left = Math.min(...places.map(([x]) => x));
    const top = Math.min(...places.map(([, y]) => y));
    const right = Math.max(...places.map(([x, , width]) => x + width));
    const bottom = Math.max(...places.map(([, y, , height]) => y + height));
    return [left, top, right - left, bottom - top];
}

function drawnArea(windowActor) {
    return around([asList(windowActor.meta_window.get_buffer_rect()), ...placesOf(windowActor)]);
}

function notificationAreas() {
    const banners = Main.messageTray.get_children().filter(banner => banner.mapped).map(placesOf);
    return banners.filter(places => places.length > 0).map(around);
}

/** Whether a window is drawn just as its program gave it: not faded, moved or scaled, and with no effect. */
function isPlain(actor) {
    const isUnchanged = part => part.opacity === 255 && !part.has_effects() && part.get_children().every(isUnchanged);
    const [x, y] = actor.get_transformed_position();
    const buffer = actor.meta_window.get_buffer_rect();
    const isInPlace = Math.abs(x - buffer.x) < 1 && Math.abs(y - buffer.y) < 1;
    return isInPlace && !actor.is_scaled() && !actor.is_rotated() && isUnchanged(actor);
}

function namesOf(window) {
    const app = Shell.WindowTracker.get_default().get_window_app(window);
    const entry = app && !app.is_window_backed() ? app : null;
    return {
        app: entry?.get_name() ?? '',
        classes: [
            window.get_sandboxed_app_id(),
            entry?.get_id().replace(/\.desktop$/, ''),
            window.get_wm_class_instance(),
            window.get_wm_class(),
        ].filter(Boolean),
        // A program that the shell has connected, such as Files, passes for the shell itself.
        pid: window.get_pid() > 0 && window.get_pid() !== SHELLS_PID ? window.get_pid() : null,
        bus_name: window.get_gtk_unique_bus_name(),
    };
}

/** The monitor's pixels for each unit of the stage. Without fractional scaling, the stage counts in pixels. */
function deviceScaleOf(window) {
    const isScaled = window.get_monitor() >= 0 && window.get_compositor_private()?.get_resource_scale() > 1;
    return isScaled ? global.display.get_monitor_scale(window.get_monitor()) : 1;
}

function idsOf(window) {
    const isX11 = window.get_client_type() === Meta.WindowClientType.X11;
    // The description of an X window begins with its id, which has no getter of its own.
    return {id: window.get_id(), x11_id: isX11 ? parseInt(window.get_description(), 16) : null};
}

function popupsOf(pid) {
    const windows = global.get_window_actors().filter(actor => actor.mapped).map(actor => actor.meta_window);
    const popups = windows.filter(window => window.get_pid() === pid && MENUS.includes(window.get_window_type()));
    return popups.map(window => asList(window.get_frame_rect()));
}

function describe(window) {
    const owners = [];
    for (let owner = window.get_transient_for(); owner; owner = owner.get_transient_for())
        owners.push(namesOf(owner));
    const frame = window.get_frame_rect();
    const isX11 = window.get_client_type() === Meta.WindowClientType.X11;
    return {
        ...idsOf(window),
        title: window.get_title() ?? '',
        program: namesOf(window),
        owners,
        frame: asList(frame),
        content: asList(isX11 && window.decorated ? window.frame_rect_to_client_rect(frame) : window.get_buffer_rect()),
        device_scale: deviceScaleOf(window),
        popups: isX11 ? [] : popupsOf(window.get_pid()),
        is_menu: window.is_override_redirect() || MENUS.includes(window.get_window_type()),
        is_app_window: !NO_APP_WINDOWS.includes(window.get_window_type()),
    };
}

function shellHasTheKeys() {
    const actor = global.stage.get_key_focus();
    return Main.modalCount > 0 || Main.overview.visible || (actor !== null && Main.uiGroup.contains(actor));
}

/** The ids of the window that gets the keys, or null if no window does. */
export function idsInFocus() {
    const window = shellHasTheKeys() ? null : global.display.get_focus_window();
    return window && idsOf(window);
}

function stackedActors() {
    const actors = global.get_window_actors();
    // Popups of X programs are drawn in a group of their own, over all the others.
    const isOnTop = actor => actor.get_parent() === global.top_window_group;
    return [...actors.filter(actor => !isOnTop(actor)), ...actors.filter(isOnTop)];
}

export class WindowReporter {
    constructor() {
        this._drawnAt = null;
    }

    stop() {
        global.stage.disconnectObject(this);
    }

    /** The windows are listed from the bottom up. Each has all the places where it was drawn since the last call. */
    scene() {
        if (!this._drawnAt)
            global.stage.connectObject('after-paint', () => this._notePlaces(), this);
        const drawnAt = this._drawnAt ?? new Map();
        this._drawnAt = new Map();
        const windows = stackedActors().filter(actor => actor.mapped || actor.has_mapped_clones()).map(actor => ({
            ...describe(actor.meta_window),
            drawn: actor.mapped ? drawnArea(actor) : null,
            buffer: asList(actor.meta_window.get_buffer_rect()),
            is_plain: isPlain(actor),
            // The overview, Alt+Tab and a dock's previews draw copies of a window, anywhere on the screen.
            is_previewed: actor.has_mapped_clones(),
        }));
        return {
            windows,
            past_places: [...drawnAt],
            notifications: notificationAreas(),
            is_shell_in_front: shellHasTheKeys(),
        };
    }

    monitors() {
        return Main.layoutManager.monitors.map(asList);
    }

    /** What a click would reach: a window, "shell", "shell_in_front" or "desktop". */
    at(x, y) {
        if (shellHasTheKeys())
            return 'shell_in_front';
        const picked = global.stage.get_actor_at_pos(Clutter.PickMode.REACTIVE, x, y);
        for (let actor = picked; actor; actor = actor.get_parent()) {
            if (actor instanceof Meta.WindowActor)
                return describe(actor.meta_window);
            if (actor instanceof Meta.BackgroundGroup)
                return 'desktop';
        }
        return picked === global.stage ? 'desktop' : 'shell';
    }

    /** What a key would reach: a window, "shell_in_front" or "desktop". */
    focus() {
        if (shellHasTheKeys())
            return 'shell_in_front';
        const window = global.display.get_focus_window();
        return window ? describe(window) : 'desktop';
    }

    _notePlaces() {
        for (const actor of global.get_window_actors().filter(one => one.mapped)) {
            const id = actor.meta_window.get_id();
            const area = drawnArea(actor);
            this._drawnAt.set(id, around([area, this._drawnAt.get(id) ?? area]));
        }
    }
}
