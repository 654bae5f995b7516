import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** A loopback proxy whose connections can be cut, or left open and silent as after a pulled cable. */
export async function startProxy(targetPort: number) {
  const links = new Set<{ client: Socket; server: Socket; deaf: boolean; mute: boolean }>();
  let refusing = false;
  const listener = createServer({ noDelay: true }, (client) => {
    if (refusing) return client.resetAndDestroy();
    const server = connect({ host: '127.0.0.1', port: targetPort, noDelay: true });
    const link = { client, server, deaf: false, mute: false };
    links.add(link);
    client.on('data', (data) => link.deaf || server.write(data)).on('error', () => {});
    server.on('data', (data) => link.mute || client.write(data)).on('error', () => {});
    server.on('close', () => link.mute || client.end());
    client.on('close', () => {
      links.delete(link);
      server.destroy();
    });
  }).listen(0, '127.0.0.1');
  await once(listener, 'listening');

  /** These return how many connections they hit. */
  function cut() {
    for (const { client } of links) client.resetAndDestroy();
    return links.size;
  }
  /** With `deaf` false, requests still arrive and only their answers are lost. */
  function halfOpen(deaf = true) {
    const fresh = [...links].filter((link) => !link.mute);
    for (const link of fresh) Object.assign(link, { deaf, mute: true });
    return fresh.length;
  }
  /** Lets nothing through until the function that it returns is called. */
  function refuse() {
    refusing = true;
    cut();
    return () => void (refusing = false);
  }
  function close() {
    cut();
    listener.close();
  }
  return { port: (listener.address() as AddressInfo).port, cut, halfOpen, refuse, close };
}
