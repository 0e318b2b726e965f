import contextlib

import pytest

from safety.system import local_socket


@pytest.mark.parametrize("depth", [0, 30])
def test_there_is_one_instance_and_it_answers_however_deep_its_folder(depth, tmp_path):
    folder = tmp_path.joinpath(*["folder"] * depth)
    with contextlib.closing(local_socket.Server(folder)) as server:
        server.serve(lambda message, peer: peer.send({"heard": message}))
        with pytest.raises(local_socket.AlreadyRunning):
            local_socket.Server(folder)
        with contextlib.closing(local_socket.connect(folder)) as peer:
            peer.send({"op": "status"})
            assert peer.receive() == {"heard": {"op": "status"}}
        assert folder.stat().st_mode & 0o077 == 0
    assert local_socket.connect(folder) is None
