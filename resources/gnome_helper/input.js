// Reports the kind of each input and its device. Which key it was never leaves this file.

import Clutter from 'gi://Clutter';
import Meta from 'gi://Meta';
import Shell from 'gi://Shell';

import * as Main from 'resource:///org/gnome/shell/ui/main.js';

import {listen, stopListening} from './events.js';
import {idsInFocus} from './windows.js';

const {EventType, ModifierType} = Clutter;
const KINDS = new Map([
    [EventType.MOTION, 'move'],
    [EventType.BUTTON_PRESS, 'press'],
    [EventType.TOUCH_BEGIN, 'press'],
    [EventType.SCROLL, 'scroll'],
    [EventType.KEY_PRESS, 'key'],
    [EventType.BUTTON_RELEASE, 'release'],
    [EventType.KEY_RELEASE, 'release'],
    [EventType.TOUCH_END, 'release'],
    [EventType.TOUCH_CANCEL, 'release'],
]);
const MODIFIERS = {
    ctrl: ModifierType.CONTROL_MASK,
    alt: ModifierType.MOD1_MASK,
    shift: ModifierType.SHIFT_MASK,
    super: ModifierType.MOD4_MASK,
};
const BUTTONS = ModifierType.BUTTON1_MASK | ModifierType.BUTTON2_MASK | ModifierType.BUTTON3_MASK;
const HELD = maskOf(Object.keys(MODIFIERS)) | BUTTONS;
const UNKNOWN_DEVICE = 0;

function maskOf(modifiers) {
    return modifiers.reduce((mask, name) => mask | MODIFIERS[name], 0);
}

function defaultSeat() {
    return (global.stage.context?.get_backend() ?? Clutter.get_default_backend()).get_default_seat();
}

/** A name for the key or button of an event, by which its release is matched to its press. */
function controlOf(event) {
    switch (event.type()) {
    case EventType.KEY_PRESS:
    case EventType.KEY_RELEASE:
        return `key ${event.get_key_code()}`;
    case EventType.BUTTON_PRESS:
    case EventType.BUTTON_RELEASE:
        return `button ${event.get_button()}`;
    default:
        return 'touch';
    }
}

export class InputReporter {
    constructor(send) {
        this._send = send;
        this._listener = event => {
            try {
                this._onEvent(event);
            } catch (error) {
                logError(error);
                this._onEvent(null);
            }
        };
        this._devices = new Map();
        this._devicesAtStart = new Set();
        this._deviceCount = 0;
        this._hotkey = null;
        this._grab = Meta.KeyBindingAction.NONE;
        this._wasHeldAtStart = false;
    }

    start() {
        this._wasHeldAtStart = true;
        const seat = defaultSeat();
        this._devicesAtStart = new Set(seat.list_devices());
        seat.connectObject('device-removed', (_, device) => this._devices.delete(device), this);
        global.display.connectObject('notify::focus-window', () => this._send({kind: 'focus_moved'}), this);
        listen(this._listener);
    }

    stop() {
        stopListening(this._listener);
        defaultSeat().disconnectObject(this);
        global.display.disconnectObject(this);
        this._ungrab();
    }

    /** The grab only keeps the hotkey from apps. It is recognised even where the grab is taken or inhibited. */
    setHotkey({accelerator, modifiers, keycodes}) {
        this._hotkey = {mask: maskOf(modifiers), keycodes};
        this._ungrab();
        this._grab = global.display.grab_accelerator(accelerator, Meta.KeyBindingFlags.NON_MASKABLE);
        if (this._grab !== Meta.KeyBindingAction.NONE)
            Main.wm.allowKeybinding(Meta.external_binding_name_for_action(this._grab), Shell.ActionMode.ALL);
    }

    /** The devices that have a key or a button down. */
    holders() {
        this._wasHeldAtStart &&= (global.get_pointer()[2] & HELD) !== 0;
        const known = [...this._devices.values()].filter(device => device.down.size > 0).map(device => device.number);
        return this._wasHeldAtStart ? [UNKNOWN_DEVICE, ...known] : known;
    }

    _onEvent(event) {
        // Since GNOME 49 this follows each change of the modifiers, whose key has an event of its own.
        if (event && event.type() === EventType.KEY_STATE)
            return;
        const source = event?.get_source_device();
        const device = source && this._deviceOf(source);
        const kind = source && KINDS.get(event.type());
        if (!kind) {
            this._send({kind: 'other', device: device?.number ?? UNKNOWN_DEVICE, holders: this.holders()});
            return;
        }
        if (kind === 'release')
            device.down.delete(controlOf(event));
        else if (kind === 'key' || kind === 'press')
            device.down.add(controlOf(event));
        this._send({
            kind,
            device: device.number,
            is_new_virtual: device.isNewVirtual,
            place: kind === 'key' ? [0, 0] : event.get_coords(),
            is_primary: kind === 'press' && ['touch', `button ${Clutter.BUTTON_PRIMARY}`].includes(controlOf(event)),
            is_hotkey: kind === 'key' && this._isHotkey(event),
            holders: this.holders(),
            focus: idsInFocus(),
        });
    }

    _deviceOf(source) {
        if (!this._devices.has(source)) {
            // The portal makes the agent's devices when it first uses them, so only such a one can be the agent's.
            const isNewVirtual = !this._devicesAtStart.has(source) && !source.get_device_node();
            this._devices.set(source, {number: ++this._deviceCount, isNewVirtual, down: new Set()});
        }
        return this._devices.get(source);
    }

    _isHotkey(event) {
        if (!this._hotkey)
            return false;
        const {mask, keycodes} = this._hotkey;
        return (event.get_state() & mask) === mask && keycodes.includes(event.get_key_code());
    }

    _ungrab() {
        if (this._grab !== Meta.KeyBindingAction.NONE)
            global.display.ungrab_accelerator(this._grab);
        this._grab = Meta.KeyBindingAction.NONE;
    }
}
