"""`handrail helper`: installs or removes the helper for GNOME on Wayland, or says whether it runs."""

from safety.doctor import desktop_helper


def run(action: str) -> int:
    if action == "remove":
        desktop_helper.remove()
        print("The helper for GNOME is removed.")
        return 0
    status = desktop_helper.install() if action == "install" else desktop_helper.status()
    print(f"The helper for GNOME: {status.words}")
    if status.can_install:
        print(f"{desktop_helper.PURPOSE}\nTo install it, run: handrail helper install")
    return 0 if status.is_running or (action == "install" and status.needs_login) else 1
