import axios, { type AxiosInstance } from 'axios';
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { HadoopConfig } from '../config/types.ts';
import { messageOf, UnreachableError } from '../errors.ts';
import { readText } from '../input/text.ts';
import { limits } from '../limits.ts';
import type { Negotiate } from './spnego.ts';

export interface Request {
  path: string;
  query?: Record<string, string | number | undefined>;
  /** Sent with PUT. */
  body?: object;
}

export interface Reply {
  status: number;
  text: string;
  /** The server asks for a Kerberos ticket. */
  challenged: boolean;
  /** The server's clock, to the second. */
  sentAt?: number;
}

/** One exchange with one server. Any status is a reply; no reply is an UnreachableError. */
export type Send = (baseUrl: string, request: Request) => Promise<Reply>;

/** Idle connections are dropped well before Jetty would, so that none is reused just as it closes. */
const agentOptions = { keepAlive: true, timeout: 4000 };

function createHttp(caFile: string | undefined): AxiosInstance {
  return axios.create({
    httpAgent: new HttpAgent(agentOptions),
    httpsAgent: new HttpsAgent({ ...agentOptions, ca: caFile && readText(caFile) }),
    headers: { Accept: 'application/json' },
    maxContentLength: limits.replyBytes,
    maxRedirects: 0,
    proxy: false,
    responseType: 'text',
    validateStatus: null,
  });
}

function explain(error: unknown): string {
  const code = (error as NodeJS.ErrnoException).code ?? '';
  if (messageOf(error).includes('maxContentLength')) return `the reply is over ${limits.replyBytes / 1024 ** 2} MiB`;
  if (/SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/.test(code)) {
    return `${messageOf(error)}; give the certificate of your CA as hadoop.ca_file`;
  }
  return messageOf(error) || code;
}

export function createTransport(config: HadoopConfig, negotiate?: Negotiate): Send {
  let http: AxiosInstance | undefined;
  const cookies = new Map<string, string>();

  async function exchange(url: URL, body: object | undefined, headers: Record<string, string>): Promise<Reply> {
    http ??= createHttp(config.caFile);
    // A deadline on the whole exchange: axios's own timeout never ends a reply that trickles.
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), config.timeoutSeconds * 1000);
    try {
      const method = body ? 'PUT' : 'GET';
      const reply = await http.request<string>({ url: url.href, method, data: body, headers, signal: deadline.signal });
      const cookie = reply.headers['set-cookie']?.findLast((line) => line.startsWith('hadoop.auth='));
      if (cookie) cookies.set(url.host, cookie.replace(/;.*/, ''));
      const challenged = reply.status === 401 && /negotiate/i.test(String(reply.headers['www-authenticate']));
      // Hadoop sends this header twice, and Node joins the two.
      const sentAt = Date.parse(String(reply.headers.date).replace(/GMT.*/, 'GMT')) || undefined;
      return { status: reply.status, text: reply.data, challenged, sentAt };
    } catch (error) {
      // The axios error is not kept as the cause, since it holds the request's credentials.
      throw new UnreachableError(deadline.signal.aborted ? `no answer in ${config.timeoutSeconds}s` : explain(error));
    } finally {
      clearTimeout(timer);
    }
  }

  return async (baseUrl, { path, query, body }) => {
    const url = new URL(baseUrl.replace(/\/+$/, '') + path);
    for (const [name, value] of Object.entries({ ...query, 'user.name': negotiate ? undefined : config.user })) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    if (!negotiate) return exchange(url, body, {});
    const cookie = cookies.get(url.host);
    const reply = await exchange(url, body, cookie ? { Cookie: cookie } : {});
    if (!reply.challenged) return reply;
    return exchange(url, body, { Authorization: `Negotiate ${await negotiate(url.hostname)}` });
  };
}
