import socket

from capbench_site.running.server import bind


def test_one_who_connects_before_the_server_runs_gets_replies_without_delay():
    with (
        bind(host="127.0.0.1", port=0) as listening,
        socket.create_connection(listening.getsockname()),
        listening.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
