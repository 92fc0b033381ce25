import { describe, expect, it } from "vitest";
import { DONE, onDesktop, perform, pictureIn, type Setup } from "../../screens/stage.js";
import { callOf } from "../../support/scripted-provider.js";
import { PASSWORD, startNla, startVnc, startXrdp } from "./desktops.js";
import { freePort, stop, useCleanRoom } from "./programs.js";
import { startSite } from "./site.js";

const room = useCleanRoom();
const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
const BEYOND = "--Zoë Straße € Съешь ещё этих мягких французских булок 東京 $(id)";

const signedIn = (desktop: object, more: Setup = {}) =>
  onDesktop({ username: "ada", password: "{{secret:DESK}}", ...desktop }, { secrets: { DESK: PASSWORD }, ...more });

describe.each([
  ["TigerVNC", "vnc", startVnc],
  ["xrdp", "rdp", startXrdp],
])("a desktop on %s", (_, transport, start) => {
  it("passes clicks, typing and keys to a program, and shows the model the change", async () => {
    const { port, events } = await start();
    let running: string[] = [];
    const { output, failure, requests, toolLog } = await perform(
      signedIn({ transport, port }),
      callOf("click", { x: 700, y: 450 }),
      callOf("click", { x: 100, y: 80 }),
      callOf("type", { text: "a mistake" }),
      callOf("key", { keys: "ctrl+A" }),
      callOf("type", { text: `${ASCII}\r\n${BEYOND}\nà nouveau` }),
      callOf("key", { keys: "Enter" }),
      callOf("drag", { x: 650, y: 410, to_x: 900, to_y: 600 }),
      callOf("click", { x: 700, y: 450, button: "right" }),
      callOf("scroll", { x: 700, y: 450, direction: "down", amount: 2 }),
      callOf("double_click", { x: 800, y: 500 }),
      () => {
        running = room.processes();
        return DONE;
      },
    );

    expect(failure ?? output).toEqual({ success: true, summary: "Done." });
    expect(events()).toEqual([
      ...["down 700 450", "up 700 450", `entered ${ASCII}`, `entered ${BEYOND}`, "entered à nouveau"],
      ...["down 650 410", "up 900 600", "right", "wheel", "wheel"],
      ...["down 800 500", "up 800 500", "double", "up 800 500"],
    ]);
    expect([0, 1].map((round) => pictureIn(requests[round]).at(1000, 680))).toEqual(["#ff0000", "#00ff00"]);
    expect(running.some((line) => line.includes("xfreerdp"))).toBe(transport === "rdp");
    expect(JSON.stringify([running, requests, toolLog])).not.toContain(PASSWORD);
    expect(room.left()).toEqual([]);
  });

  it("ends with the cause when the desktop dies midway", async () => {
    const { port, server } = await start();
    const { failure, rounds } = await perform(signedIn({ transport, port }), () =>
      stop(server).then(() => callOf("wait", { seconds: 20 })),
    );
    expect([failure.code, rounds]).toEqual(["desktop_lost", 1]);
  });

  it("ends with the cause when nothing listens", async () => {
    const { failure } = await perform(signedIn({ transport, port: await freePort() }));
    expect(failure).toMatchObject({ code: "unreachable", message: expect.stringContaining("ECONNREFUSED") });
  });
});

it("scales a VNC screen to the integration's size, and maps points back", async () => {
  const { port, events } = await startVnc();
  const { requests, said } = await perform(
    signedIn({ transport: "vnc", port, width: 640, height: 200 }),
    callOf("click", { x: 640, y: 10 }),
    callOf("click", { x: 350, y: 110 }),
    DONE,
  );
  const picture = pictureIn(requests[2]);

  expect(said[1]).toContain("Nothing was done");
  expect(events()).toEqual(["down 701 442", "up 701 442"]);
  expect([picture.width, picture.height, picture.at(319, 170), picture.at(320, 170)]).toEqual([
    640,
    200,
    "#dddddd",
    "#00ff00",
  ]);
});

it.each([
  ["vnc", startVnc],
  ["rdp", () => startNla("ada")],
])("tells a wrong %s password from the right one", async (transport, start) => {
  const { port } = await start();
  const wrong = await perform(signedIn({ transport, port }, { secrets: { DESK: "not-this-one" } }));
  const right = await perform(signedIn({ transport, port }, { secrets: { DESK: `${PASSWORD}\n` } }), DONE);

  expect(wrong.failure).toMatchObject({ code: "desktop_refused", message: expect.stringContaining("password") });
  expect(wrong.failure.message).not.toContain("not-this-one");
  expect(right.failure).toBeUndefined();
  expect(pictureIn(right.requests[0]).at(5, 5)).toMatch(/^#(d.){3}$/);
});

describe("a browser desktop", () => {
  const PAGE = `<body style="margin: 0; height: 3000px"><form action="/entered">
    <input name="a" style="width: 600px; height: 50px"><input name="b"><button hidden></button></form>
    <div style="position: fixed; inset: 200px 0 0; background: #f00" onclick="this.style.background = '#0f0'"
      ondblclick="fetch('/double')" onwheel="fetch('/wheel?' + event.deltaY)"
      onmouseup="fetch('/up?' + [event.clientX, event.clientY])"></div>`;

  it("passes clicks, typing and keys to a page, signed in, at the integration's size", async () => {
    const site = await startSite({ "/app": PAGE, "/entered": "Entered" });
    const { output, requests } = await perform(
      signedIn({ transport: "browser", host: `${site.url}/app`, width: 900, height: 500 }),
      callOf("click", { x: 300, y: 300 }),
      callOf("drag", { x: 300, y: 300, to_x: 500, to_y: 400 }),
      callOf("double_click", { x: 200, y: 300 }),
      callOf("click", { x: 100, y: 25 }),
      callOf("type", { text: `${BEYOND} 🙂\t${ASCII}` }),
      callOf("scroll", { x: 300, y: 300, direction: "down", amount: 2 }),
      callOf("key", { keys: "Enter" }),
      DONE,
    );
    const [before, after] = [pictureIn(requests[0]), pictureIn(requests[1])];

    expect(output.success).toBe(true);
    expect([before.width, before.height, before.at(9, 490), after.at(9, 490)]).toEqual([
      900,
      500,
      "#ff0000",
      "#00ff00",
    ]);
    expect(site.received.map(({ url }) => url)).toEqual(
      expect.arrayContaining(["/up?500,400", "/double", "/wheel?200"]),
    );
    expect([...new URL(site.at("/entered").url, site.url).searchParams.values()]).toEqual([`${BEYOND} 🙂`, ASCII]);
    expect(site.at("/app").headers.authorization).toBe(`Basic ${btoa(`ada:${PASSWORD}`)}`);
  });

  it("ends with the cause when its password is refused", async () => {
    const site = await startSite({
      "/": (response) => response.writeHead(401, { "www-authenticate": 'Basic realm="app"' }).end(),
    });
    expect((await perform(signedIn({ transport: "browser", port: site.port }))).failure.code).toBe("desktop_refused");
  });

  it("is stopped at another host", async () => {
    const forbidden = await startSite();
    const site = await startSite({ "/": `<a href="${forbidden.url}" style="position: fixed; inset: 0"></a>` });
    const { failure } = await perform(
      onDesktop({ transport: "browser", port: site.port }),
      callOf("click", { x: 50, y: 50 }),
      callOf("wait", { seconds: 20 }),
    );
    expect([failure.code, forbidden.connections]).toEqual(["domain_not_allowed", 0]);
  });
});
