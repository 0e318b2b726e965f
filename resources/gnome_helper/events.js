// Passes each input event to its listeners, and changes none. Mutter gives an app's keys to no event filter of an
// extension's, so they are taken at two other places.

import Clutter from 'gi://Clutter';

import {InjectionManager} from 'resource:///org/gnome/shell/extensions/extension.js';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';

const listeners = new Set();
let injections = null;
let idleWatch = 0;

function tell(event) {
    for (const listener of listeners)
        listener(event);
}

// The idle monitor is told of an event while that is still the current one. A watch fires once, so it is renewed.
function watchIdleMonitor() {
    idleWatch = global.backend.get_core_idle_monitor().add_user_active_watch(() => {
        watchIdleMonitor();
        const event = Clutter.get_current_event();
        if (!(event?.get_flags() & Clutter.EventFlags.FLAG_INPUT_METHOD))
            tell(event);
    });
}

// In a text field the input method gets the keys first. It keeps some, and passes the rest on without their device.
function watchInputMethod() {
    injections = new InjectionManager();
    injections.overrideMethod(Object.getPrototypeOf(Main.inputMethod), 'vfunc_filter_key_event', original => {
        return function (event) {
            tell(event);
            return original.call(this, event);
        };
    });
}

/** The listener gets null for input of which nothing more is known. It must not throw, or a key would be lost. */
export function listen(listener) {
    if (listeners.size === 0) {
        watchInputMethod();
        watchIdleMonitor();
    }
    listeners.add(listener);
}

export function stopListening(listener) {
    if (listeners.delete(listener) && listeners.size === 0) {
        global.backend.get_core_idle_monitor().remove_watch(idleWatch);
        injections.clear();
    }
}
