import contextlib

import pytest

from safety import control


@pytest.mark.parametrize("depth", [0, 30])
def test_there_is_one_instance_and_it_answers_however_deep_its_folder(depth, tmp_path):
    folder = tmp_path.joinpath(*["folder"] * depth)
    with contextlib.closing(control.Server(folder)) as server:
        server.serve(lambda message, peer: peer.send({"heard": message}))
        with pytest.raises(control.AlreadyRunning):
            control.Server(folder)
        with contextlib.closing(control.connect(folder)) as peer:
            peer.send({"op": "status"})
            assert peer.receive() == {"heard": {"op": "status"}}
        assert folder.stat().st_mode & 0o077 == 0
    assert control.connect(folder) is None
