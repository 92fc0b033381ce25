import { pageOf } from "../../../shared/contract/common.js";
import * as api from "../../../shared/contract/sessions.js";
import { siteOf } from "../../../shared/features/identity/io/site.js";
import { collectLogin, denyLogin, startLogin, waitingLogin } from "../../../shared/features/people/io/logins.js";
import { CALLBACK_PATH, finishSignIn, startSignIn } from "../../../shared/features/people/io/sign-in.js";
import { Workspace } from "../../../shared/store/workspace.js";
import { type KeylessRoute, keylessRoute } from "../route.js";

/** Signing in with a browser: for the console itself, or to confirm a command line's code. */
export const signInRoutes: KeylessRoute[] = [
  keylessRoute({
    path: "/v1/sign-in/providers",
    name: "listSignInProviders",
    summary: "The identity providers that a sign-in page offers",
    query: api.SignInProvidersQuery,
    answer: pageOf(api.SignInProvider),
    async handle({ platform, query }) {
      const { catalog } = await Workspace.open(platform, query.workspaceId);
      const wanted = [...catalog.identityProviders.byId.values()].filter(
        ({ workloads }) => String(workloads) === query.workloads,
      );
      return { body: { data: wanted.map(({ name, clientId }) => ({ name, audience: clientId })), nextCursor: null } };
    },
  }),
  keylessRoute({
    method: "POST",
    path: "/v1/sign-in/start",
    name: "startSignIn",
    summary: "Begin a sign-in in a browser",
    body: api.StartSignIn,
    answer: api.StartedSignIn,
    handle: async ({ platform, origin, body }) => ({
      body: await startSignIn(platform, siteOf(platform, origin), body),
    }),
  }),
  keylessRoute({
    path: CALLBACK_PATH,
    name: "returnFromProvider",
    summary: "The one redirect address. It passes the provider's answer on to the console's page /signed-in.",
    statuses: [303],
    async handle({ platform, origin, rawQuery }) {
      // After a #, the answer is not sent to the server again, nor to any other in a Referer header.
      const location = `${siteOf(platform, origin)}/signed-in#${new URLSearchParams(rawQuery)}`;
      return { headers: { location, "referrer-policy": "no-referrer" } };
    },
  }),
  keylessRoute({
    method: "POST",
    path: "/v1/sign-in/finish",
    name: "finishSignIn",
    summary: "Exchange the provider's answer for a session",
    body: api.FinishSignIn,
    answer: api.FinishedSignIn,
    handle: async ({ platform, origin, body }) => ({
      body: await finishSignIn(platform, siteOf(platform, origin), body),
    }),
  }),
  keylessRoute({
    method: "POST",
    path: "/v1/logins",
    name: "startLogin",
    summary: "Get a code for a command line, which a person then confirms in the console",
    body: api.StartLogin,
    statuses: [201],
    answer: api.StartedLogin,
    async handle({ platform, origin, body }) {
      const login = await startLogin(await Workspace.open(platform, body.workspaceId), body);
      const query = new URLSearchParams({ code: login.code, workspace: body.workspaceId });
      return { body: { ...login, url: `${siteOf(platform, origin)}/login?${query}` } };
    },
  }),
  keylessRoute({
    method: "POST",
    path: "/v1/logins/read",
    name: "getLogin",
    summary: "What a command line's code asks for",
    body: api.LoginRequest,
    answer: api.Login,
    handle: async ({ platform, body: { workspaceId, code } }) => ({
      body: (await waitingLogin(await Workspace.open(platform, workspaceId), code)).login,
    }),
  }),
  keylessRoute({
    method: "POST",
    path: "/v1/logins/deny",
    name: "denyLogin",
    summary: "Refuse a command line's code",
    body: api.LoginRequest,
    statuses: [204],
    async handle({ platform, body: { workspaceId, code } }) {
      await denyLogin(await Workspace.open(platform, workspaceId), code);
      return {};
    },
  }),
  keylessRoute({
    method: "POST",
    path: "/v1/logins/collect",
    name: "collectLogin",
    summary: "The command line's session, once its code is confirmed",
    body: api.CollectLogin,
    answer: api.CollectedLogin,
    handle: async ({ platform, body: { workspaceId, code, secret } }) => ({
      body: { session: await collectLogin(await Workspace.open(platform, workspaceId), code, secret) },
    }),
  }),
];
