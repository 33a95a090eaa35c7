"""A WebSocket peer on the `websockets` package: `client URL [CA]`, `server [CERT KEY]` or `handshake URL ORIGIN...`."""
import asyncio
import ssl
import sys

import websockets


async def client(url, authority=None):
    context = ssl.create_default_context(cafile=authority) if authority else None
    async with websockets.connect(url, ssl=context, subprotocols=["old", "v2"], max_size=None) as peer:
        assert peer.subprotocol == "v2", peer.subprotocol
        assert peer.response_headers["X-Robot"] == "arm"
        for message in ['{"text":"é😀"}', b"\x00\xff", "", "x" * 300_000]:
            await peer.send(message)
            assert await peer.recv() == message
        await peer.send(["in ", "three ", "fragments"])
        assert await peer.recv() == "in three fragments"
        await (await peer.ping(b"anyone?"))
    assert peer.close_code == 1000, peer.close_code


async def server(certificate=None, key=None):
    context = None
    if certificate:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
    done = asyncio.Future()

    async def describe(peer):
        headers = peer.request_headers
        credentials = f"{headers.get('X-Robot')} {headers.get('Authorization')}"
        await peer.send([f"{peer.path} {peer.subprotocol} ", credentials])
        await (await peer.ping())
        async for message in peer:
            description = f"{type(message).__name__} of {len(message)}"
            print(description, flush=True)
            await peer.send(description)
        done.set_result(peer.close_code)

    async with websockets.serve(describe, "127.0.0.1", 0, ssl=context, subprotocols=["v2"]) as listener:
        print("port", listener.sockets[0].getsockname()[1], flush=True)
        assert await done == 1000


async def handshake(url, *origins):
    for origin in origins:
        try:
            async with websockets.connect(url, origin=origin):
                print(101, end=" ")
        except websockets.InvalidHandshake as refusal:
            print(str(refusal)[-3:], end=" ")


asyncio.run(globals()[sys.argv[1]](*sys.argv[2:]))
