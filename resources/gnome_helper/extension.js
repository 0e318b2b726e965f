// Answers Handrail on the session bus, and only while a screen is shared.

import Gio from 'gi://Gio';
import GLib from 'gi://GLib';

import {Extension} from 'resource:///org/gnome/shell/extensions/extension.js';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';

import {InputReporter} from './input.js';
import {opaqueArea} from './opacity.js';
import {WindowReporter} from './windows.js';

// It rises with every change that Handrail relies on, and is also in helper/connection.py.
const PROTOCOL = 1;
const PATH = '/app/handrail/Helper';
const INTERFACE = 'app.handrail.Helper';
const DEFINITION = `<node><interface name="${INTERFACE}">
  <property name="Protocol" type="u" access="read"/>
  <method name="Open"><arg type="s" name="ticket" direction="in"/></method>
  <method name="Ask">
    <arg type="s" name="question" direction="in"/>
    <arg type="s" name="details" direction="in"/>
    <arg type="s" name="answer" direction="out"/>
  </method>
  <signal name="Report"><arg type="s" name="report"/></signal>
</interface></node>`;
// Long enough for Handrail to hear from the portal why the share has ended, and to keep a repeated hotkey from apps.
const AFTER_THE_SHARE_MS = 3000;

/** One of Handrail's processes. */
class Client {
    constructor(name, onGone) {
        this._name = name;
        this._windows = new WindowReporter();
        this._input = new InputReporter(report => this._send(report));
        this._nameWatch = Gio.DBus.session.watch_name(name, Gio.BusNameWatcherFlags.NONE, null, onGone);
    }

    answer(question, details) {
        switch (question) {
        case 'scene':
            return this._windows.scene();
        case 'monitors':
            return this._windows.monitors();
        case 'window_at':
            return this._windows.at(details.x, details.y);
        case 'focus':
            return this._windows.focus();
        case 'opaque_area':
            return opaqueArea(details.id);
        case 'pointer':
            return global.get_pointer().slice(0, 2);
        case 'watch_input':
            return this._input.start();
        case 'hotkey':
            return this._input.setHotkey(details);
        case 'holders':
            return this._input.holders();
        default:
            throw new Error(`Unknown question: ${question}`);
        }
    }

    close() {
        this._send({kind: Main.sessionMode.isLocked ? 'locked' : 'closed'});
        Gio.DBus.session.unwatch_name(this._nameWatch);
        this._input.stop();
        this._windows.stop();
    }

    _send(report) {
        const body = new GLib.Variant('(s)', [JSON.stringify(report)]);
        Gio.DBus.session.emit_signal(this._name, PATH, INTERFACE, 'Report', body);
    }
}

/** Whether Handrail has left a file of this name in its private folder, where no sandboxed app can write. */
function takeTicket(ticket) {
    if (!/^[0-9a-f]{32}$/.test(ticket))
        return false;
    return GLib.unlink(GLib.build_filenamev([GLib.get_user_runtime_dir(), 'handrail-helper', ticket])) === 0;
}

function refuse(invocation, why) {
    invocation.return_dbus_error(`${INTERFACE}.Refused`, why);
}

export default class HandrailHelper extends Extension {
    enable() {
        this._clients = new Map();
        this._shares = new Set();
        this._closing = null;
        this._access = global.backend.get_remote_access_controller();
        this._access.connectObject('new-handle', (_, share) => this._followShare(share), this);
        this._object = Gio.DBusExportedObject.wrapJSObject(DEFINITION, this);
        this._object.export(Gio.DBus.session, PATH);
    }

    disable() {
        this._cancelClosing();
        this._closeAll();
        this._object.unexport();
        for (const source of [this._access, ...this._shares])
            source.disconnectObject(this);
    }

    get Protocol() {
        return PROTOCOL;
    }

    OpenAsync([ticket], invocation) {
        const name = invocation.get_sender();
        if (!takeTicket(ticket))
            return refuse(invocation, 'The ticket is unknown.');
        if (this._shares.size === 0)
            return refuse(invocation, 'No screen is shared.');
        if (!this._clients.has(name))
            this._clients.set(name, new Client(name, () => this._close(name)));
        return invocation.return_value(null);
    }

    AskAsync([question, details], invocation) {
        const client = this._clients.get(invocation.get_sender());
        if (!client)
            return refuse(invocation, 'This connection has not been opened.');
        try {
            const answer = client.answer(question, JSON.parse(details)) ?? null;
            return invocation.return_value(new GLib.Variant('(s)', [JSON.stringify(answer)]));
        } catch (error) {
            logError(error);
            return refuse(invocation, error.message);
        }
    }

    _followShare(share) {
        this._cancelClosing();
        this._shares.add(share);
        share.connectObject('stopped', () => this._onShareStopped(share), this);
    }

    _onShareStopped(share) {
        share.disconnectObject(this);
        this._shares.delete(share);
        if (this._shares.size > 0)
            return;
        this._closing = GLib.timeout_add(GLib.PRIORITY_DEFAULT, AFTER_THE_SHARE_MS, () => {
            this._closing = null;
            this._closeAll();
            return GLib.SOURCE_REMOVE;
        });
    }

    _cancelClosing() {
        if (this._closing)
            GLib.source_remove(this._closing);
        this._closing = null;
    }

    _closeAll() {
        for (const name of [...this._clients.keys()])
            this._close(name);
    }

    _close(name) {
        this._clients.get(name)?.close();
        this._clients.delete(name);
    }
}
