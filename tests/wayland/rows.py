"""A GTK4 list whose rows each have a button that deletes, and a menu that does."""

from tests.support.waiting import wait_for

_PROGRAM = """
imports.gi.versions.Gtk = '4.0';
const {Adw, Gio, GLib, Gtk} = imports.gi, [path, look] = ARGV, seen = [];
const note = word => GLib.file_set_contents(path, (seen.push(word), seen.join(' ')));
GLib.set_prgname('rows');
Adw.init();
const list = new Gtk.ListBox({show_separators: true, selection_mode: Gtk.SelectionMode.NONE});
for (let number = 0; number < 60; number++) {
    const row = new Gtk.Box({height_request: 36}), actions = new Gio.SimpleActionGroup(), items = new Gio.Menu();
    const face = look == 'icon' ? {icon_name: 'user-trash-symbolic', css_classes: ['flat']} : {label: 'Delete'};
    const button = new Gtk.Button({...face, width_request: 100, action_name: 'row.delete'});
    actions.add_action_entries([{name: 'delete', activate: () => note(number)}]);
    items.append('Delete', 'row.delete');
    const menu = Gtk.PopoverMenu.new_from_model(items), click = new Gtk.GestureClick({button: 3});
    click.connect('pressed', () => menu.popup());
    row.insert_action_group('row', actions);
    row.add_controller(click);
    row.append(new Gtk.Label({label: `Holiday photos ${number}`, hexpand: true, xalign: 0, margin_start: 120}));
    row.append(button);
    menu.set_parent(row);
    list.append(row);
}
const child = new Gtk.ScrolledWindow({child: list});
child.vadjustment.connect('value-changed', () => note('scrolled'));
new Gtk.Window({title: 'Rows', default_width: 500, default_height: 400, decorated: false, child}).present();
new GLib.MainLoop(null, false).run();
"""
_LEFT = 40
_TOP = 200
_ROW_PX = 41


class Rows:
    def __init__(self, screen, look="words"):
        program = screen.home / "rows.js"
        self._notes = screen.home / "rows.txt"
        program.write_text(_PROGRAM)
        self._notes.touch()
        screen.start("gjs", program, self._notes, look)
        screen.move(screen.activate("Rows"), _LEFT, _TOP)
        wait_for(lambda: min(screen.picture().getpixel((_LEFT + 20, _TOP + 20))) > 230, "it to be drawn there")

    def label(self, number):
        return _LEFT + 150, _TOP + 20 + number * _ROW_PX

    def button(self, number):
        return _LEFT + 450, self.label(number)[1]

    def menu_item(self, number):
        return _LEFT + 225, self.label(number)[1] + 54

    @property
    def has_scrolled(self):
        return "scrolled" in self._notes.read_text()

    @property
    def deleted(self):
        return [int(word) for word in self._notes.read_text().split() if word.isdigit()]
