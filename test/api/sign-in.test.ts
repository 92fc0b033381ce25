import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { loginKey, renewalKey, usedTokenKey } from "../../shared/features/people/io/layout.js";
import { lockOf } from "../../shared/features/people/io/renewals.js";
import { kindOfItem } from "../../shared/integrity/damage.js";
import { Api } from "../support/api.js";
import { useDeployment } from "../support/deployment.js";
import { CLIENT_SECRET, type IdentityProvider, startIdentityProvider } from "../support/identity-provider.js";
import { startProxy } from "../support/proxy.js";
import { startServer } from "../support/server.js";
import { RENEWABLE } from "../support/sign-in.js";
import { newTeam } from "../support/team.js";

const deployment = useDeployment();
let idp: IdentityProvider;
beforeAll(async () => {
  idp = await startIdentityProvider();
});
afterAll(() => idp.close());

const ALL = ["SKILLS:READ", "RUNS:WRITE", "REVIEW:WRITE", "ADMIN"];

/** On dynalite, requests take turns among several servers. As behind CloudFront, they all have one address. */
class OneAddress extends Api {
  override send(method: string, path: string, body?: unknown) {
    return super.send(method, path, body, { host: "skills.example" });
  }
}

async function setUp(fields: object = {}, operator = deployment.operator) {
  idp.addAccount("ana", ["finance", "unnamed"]);
  const team = await newTeam(operator);
  const provider = await idp.connect(new OneAddress(operator.urls, team.admin.key), {
    access: [{ group: "finance", scopes: ALL }],
    ...fields,
  });
  const [anyone, { workspaceId }] = [new OneAddress(operator.urls, ""), team];

  /** As far as the console's page /signed-in. */
  async function visit(login: string, more: object = {}) {
    const { url, attempt } = await anyone.post("/v1/sign-in/start", { provider: "corp", workspaceId, ...more });
    const back = await idp.browse(url, login);
    const redirect = await fetch(`${anyone.url}/v1/sign-in/callback${back.search}`, { redirect: "manual" });
    const page = new URL(redirect.headers.get("location")!);
    return { url: new URL(url), back, page, body: { attempt, response: page.hash } };
  }
  const finish = (body: object) => anyone.send("POST", "/v1/sign-in/finish", body);

  async function startLogin(more: object = {}) {
    const { code, secret, url } = await anyone.post("/v1/logins", { workspaceId, ...more });
    const collect = (given = secret) => anyone.send("POST", "/v1/logins/collect", { workspaceId, code, secret: given });
    return { code, url, collect };
  }
  async function login(more: object = {}) {
    const { code, collect } = await startLogin(more);
    await finish((await visit("ana", { loginCode: code })).body);
    return (await collect()).body.session;
  }
  const renew = ({ renewalToken }: any) => anyone.send("POST", "/v1/renewals", { renewalToken });
  return { ...team, provider, anyone, visit, finish, startLogin, login, renew };
}

const works = async (api: Api, key: string) => (await api.as(key).send("GET", "/v1/me")).status === 200;

describe("signing in with a browser", () => {
  it("uses PKCE, fills the claims from userinfo, and returns to the page that was asked for", async () => {
    const { anyone, workspaceId, visit, finish } = await setUp();
    expect((await anyone.get(`/v1/sign-in/providers?workspaceId=${workspaceId}`)).data).toEqual([
      { name: "corp", audience: "skillgate" },
    ]);
    const { url, body } = await visit("ana", { returnTo: "/approvals/approval_1?tab=files" });
    expect([...url.searchParams.keys()]).toEqual(expect.arrayContaining(["state", "nonce", "code_challenge"]));
    expect(url.href).not.toContain(CLIENT_SECRET);
    const { session, returnTo } = (await finish(body)).body;
    expect(returnTo).toBe("/approvals/approval_1?tab=files");
    expect(session.person).toMatchObject({ name: "Ana", email: "ana@example.com", groups: ["finance"] });
    expect(session).not.toHaveProperty("renewalToken");
    expect((await anyone.as(session.key).get("/v1/me")).person).toEqual(session.person);
    expect((await finish(body)).body).toMatchObject({ status: 401, code: "sign_in_failed" });
  });

  it("works for a client with no secret, behind a public address with a path", async () => {
    const server = await startServer({ allowedHosts: ["127.0.0.1"], publicUrl: "https://tools.example/gate/" });
    onTestFinished(server.close);
    const { provider, visit, finish, startLogin } = await setUp(
      { clientId: "public", clientSecret: null },
      server.admin,
    );
    expect(provider.redirectUri).toBe("https://tools.example/gate/v1/sign-in/callback");
    const { back, page, body } = await visit("ana");
    expect(back.href).toMatch(`${provider.redirectUri}?`);
    expect(page.href).toMatch("https://tools.example/gate/signed-in#code=");
    expect((await finish(body)).body.session.person.name).toBe("Ana");
    expect((await startLogin()).url).toMatch("https://tools.example/gate/login?code=");
  });

  it("makes every request to the provider through the proxy", async () => {
    const [server, proxy] = [await startServer({ allowedHosts: ["127.0.0.1"] }), await startProxy()];
    onTestFinished(server.close);
    server.platform.config.environment = { HTTP_PROXY: proxy.url };
    const { visit, finish } = await setUp({}, server.admin);
    expect((await finish((await visit("ana")).body)).status).toBe(200);
    const paths = proxy.asked.map((request) => request.replace(idp.issuer, ""));
    expect(paths).toEqual(["GET /.well-known/openid-configuration", "POST /token", "GET /jwks", "GET /me"]);
  });

  it("is finished only by the attempt that began it", async () => {
    const { visit, finish } = await setUp();
    const [one, other] = [await visit("ana"), await visit("ana")];
    expect((await finish({ ...one.body, attempt: other.body.attempt })).status).toBe(401);
    const state = other.url.searchParams.get("state")!;
    const response = one.body.response.replace(/state=\w+/, `state=${state}`);
    expect((await finish({ attempt: other.body.attempt, response })).body.detail).toContain("invalid_grant");
    expect((await finish({ ...one.body, attempt: "nonsense" })).status).toBe(400);
    expect((await finish((await visit("stranger")).body)).body.detail).toContain("access_denied");
  });

  it("returns only to a path of the console", async () => {
    const { anyone, workspaceId } = await setUp();
    for (const returnTo of [
      "https://a.example",
      "//a.example",
      "/\\a.example",
      "/\t/a.example",
      "/.//a",
      "/%2e%2e/x",
      "",
    ]) {
      const { status } = await anyone.send("POST", "/v1/sign-in/start", { provider: "corp", workspaceId, returnTo });
      expect(status, returnTo).toBe(400);
    }
  });

  it("sends the client secret only to a host that the secret allows, and names a wrong one", async () => {
    const { admin, visit, finish } = await setUp();
    await admin.ok("PUT", "/v1/secrets/OIDC_SECRET", { value: CLIENT_SECRET, allowedHosts: ["other.example"] });
    expect((await finish((await visit("ana")).body)).body.code).toBe("secret_not_allowed");
    await admin.ok("PUT", "/v1/secrets/OIDC_SECRET", { value: "outdated", allowedHosts: ["127.0.0.1"] });
    expect((await finish((await visit("ana")).body)).body.detail).toContain("invalid_client");
  });
});

describe("a command line's code", () => {
  it("gives a session without REVIEW:WRITE and ADMIN, to the holder of its secret alone", async () => {
    const { anyone, workspaceId, startLogin, visit, finish } = await setUp();
    const { code, collect } = await startLogin();
    const typed = code.toLowerCase().replace("-", " ");
    expect(await anyone.post("/v1/logins/read", { workspaceId, code: typed })).toMatchObject({
      code,
      elevated: false,
      providers: ["corp"],
    });
    expect((await collect()).body).toEqual({ session: null });
    expect((await finish((await visit("ana", { loginCode: code })).body)).body.session).toBeNull();
    expect((await collect("guessed")).status).toBe(401);
    const { session } = (await collect()).body;
    expect(session).toMatchObject({ scopes: ["SKILLS:READ", "RUNS:WRITE"], person: { name: "Ana" } });
    expect(await works(anyone, session.key)).toBe(true);
    expect((await finish((await visit("ana", { loginCode: code })).body)).body.code).toBe("already_decided");
  });

  it("gives an elevated session for 15 minutes, which is never renewed", async () => {
    const { login } = await setUp(RENEWABLE);
    const session = await login({ elevated: true });
    expect(session.scopes).toEqual(ALL);
    expect((Date.parse(session.expiresAt) - deployment.platform.now()) / 60_000).toBeCloseTo(15, 0);
    expect(session).not.toHaveProperty("renewalToken");
  });

  it("tells the command line of a denial, a refusal and its own expiry", async () => {
    const { anyone, workspaceId, startLogin, visit, finish } = await setUp();
    const [denied, refused, late] = [await startLogin(), await startLogin(), await startLogin()];
    await anyone.post("/v1/logins/deny", { workspaceId, code: denied.code });
    expect((await denied.collect()).body.code).toBe("login_denied");
    idp.addAccount("ben");
    expect((await finish((await visit("ben", { loginCode: refused.code })).body)).body.code).toBe("no_access");
    expect((await refused.collect()).body.code).toBe("no_access");
    deployment.advance(10 * 60_000);
    expect((await late.collect()).status).toBe(404);
  });
});

describe("renewal", () => {
  it("works after the session has expired, once for each token, and follows the provider's groups", async () => {
    const { anyone, login, renew } = await setUp(RENEWABLE);
    const first = await login();
    deployment.advance(9 * 3_600_000);
    expect(await works(anyone, first.key)).toBe(false);
    const answers = await Promise.all([renew(first), renew(first), renew(first)]);
    expect(answers.map(({ status }) => status).sort()).toEqual([201, 409, 409]);
    const second = answers.find(({ status }) => status === 201)!.body;
    expect(second).toMatchObject({ scopes: first.scopes, person: first.person });
    expect(await works(anyone, second.key)).toBe(true);
    idp.addAccount("ana", []);
    expect((await renew(second)).body.code).toBe("no_access");
  });

  it("asks for a new sign-in, and not for a restore, if its stored token is damaged", async () => {
    const { login, renew, workspaceId } = await setUp(RENEWABLE);
    const session = await login();
    const { items } = deployment.platform;
    const key = renewalKey(workspaceId, lockOf(session.renewalToken).keyId, "token");
    await items.putIfHigher({ ...(await items.get(key))!, rank: 1, condition: "damaged" });
    expect((await renew(session)).status).toBe(401);
    expect((await renew(await login())).status).toBe(201);
    const keys = [key, loginKey(workspaceId, "BCDF", "request"), usedTokenKey("0a")];
    expect(keys.map(kindOfItem)).toEqual(["sign_in", "sign_in", "sign_in"]);
  });

  it("can be tried again after the provider was down", async () => {
    const { login, renew } = await setUp(RENEWABLE);
    const session = await login();
    idp.state.down = true;
    const { body } = await renew(session);
    idp.state.down = false;
    expect(body).toMatchObject({ status: 502, code: "provider_unavailable" });
    expect((await renew(session)).status).toBe(201);
  });

  it("does not undo a sign-out, a revocation, a suspension or an erasure", async () => {
    const { admin, login, renew } = await setUp(RENEWABLE);
    const endings: ((session: any) => Promise<unknown>)[] = [
      ({ key }) => admin.as(key).ok("DELETE", "/v1/sessions/current"),
      ({ renewalToken }) => admin.as("").post("/v1/renewals/revoke", { renewalToken }),
      async ({ key }) => admin.ok("DELETE", `/v1/keys/${(await admin.as(key).get("/v1/me")).key.id}`),
      ({ person }) =>
        admin.post(`/v1/people/${person.id}/suspend`).then(() => admin.post(`/v1/people/${person.id}/resume`)),
      ({ person }) => admin.post("/v1/erasures", { personId: person.id }),
    ];
    for (const end of endings) {
      const session = await login();
      await end(session);
      deployment.advance(9 * 3_600_000);
      expect((await renew(session)).status, String(end)).toBe(401);
    }
  });
});
