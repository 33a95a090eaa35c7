// What a robot simulated in Unreal might send.
import { envelope } from "./harness";

const rounded = (value: number): number => Number(value.toFixed(3));

export function pose(n: number): string {
  const turn = n / 28;
  return envelope(
    "Pose",
    JSON.stringify({
      Frame: n,
      Location: { x: rounded(Math.sin(turn) * 120), y: rounded(Math.cos(turn * 0.7) * 80), z: 12.5 },
      Speed: rounded(42 + 18 * Math.sin(turn * 2.3) + 3 * Math.sin(n * 1.7)),
      Gear: "Drive",
      Grounded: true,
    }),
  );
}

export function lidar(n: number): string {
  const ranges = Array.from({ length: 4 }, (_, beam) => rounded(9 + 5 * Math.sin(n / 9 + beam)));
  return envelope("Lidar", `{"Name":"front","Serial":9007199254740993,"Ranges":${JSON.stringify(ranges)}}`);
}

export function battery(n: number): string {
  return envelope("Battery", JSON.stringify({ Volts: rounded(24.6 - n / 900), Charging: false }));
}

/** The messages of one tick. */
export function tick(n: number): string[] {
  return [pose(n), ...(n % 3 === 0 ? [lidar(n)] : []), ...(n % 7 === 0 ? [battery(n)] : [])];
}

/** As ROS's `sensor_msgs/Image` and Foxglove's `RawImage` are in JSON. */
export function rawImage(width: number, height: number, encoding: string, pixels: Buffer): string {
  const fields = `"frame_id":"camera","height":${height},"width":${width},"encoding":"${encoding}"`;
  return envelope(
    "Image",
    `{${fields},"step":${Math.floor(pixels.length / height)},"data":"${pixels.toString("base64")}"}`,
  );
}

const extending = (base: string, properties: object): object => ({ allOf: [{ $ref: `#/$defs/${base}` }], properties });

/** What can be sent to it. */
export const robotSchema = {
  $defs: {
    Drive: {
      properties: {
        Gain: { type: "number", minimum: 0, maximum: 5, default: 1 },
        Gear: { enum: ["Drive", "Park"], default: "Drive" },
        Lights: { type: "boolean", default: false },
        Serial: { type: "integer", default: 0 },
        Colour: { type: "array", items: { type: "integer", minimum: 0, maximum: 255 }, default: [] },
        Limit: { type: ["number", "null"], default: null },
        Priority: { type: "integer", minimum: 1 },
        Sensors: { type: "array", items: { $ref: "#/$defs/Sensor" }, default: [] },
        Tags: { type: "object", additionalProperties: { type: "integer" }, default: {} },
      },
    },
    Sensor: { "x-polymorphic": true, properties: { Name: { type: "string", default: "" } } },
    Lidar: extending("Sensor", { Range: { type: "integer", maximum: 200, default: 30 } }),
    Camera: extending("Sensor", { Fov: { type: "integer", default: 90 } }),
  },
};

/** What a camera might see of a ball on a floor, as RGB. */
export function scene(width: number, height: number, n: number): Buffer {
  const pixels = Buffer.alloc(width * height * 3);
  const ball = { x: 0.5 + 0.25 * Math.sin(n / 9), y: 0.58 };
  for (let at = 0; at < width * height; at++) {
    const [x, y] = [(at % width) / width, Math.floor(at / width) / height];
    const distance = Math.hypot(((x - ball.x) * width) / height, y - ball.y) / 0.16;
    const tile = (Math.floor((x - 0.5) / (y - 0.38) / 0.3) + Math.floor(0.9 / (y - 0.38))) & 1 ? 150 : 185;
    const ground = y < 0.45 ? [120 + 160 * y, 165 + 130 * y, 235] : [tile, tile + 4, tile + 12];
    pixels.set(distance < 1 ? [245 - 70 * distance, 130 - 70 * distance, 40] : ground, at * 3);
  }
  return pixels;
}

export function scan(n: number): string {
  const range = (beam: number): number | null =>
    beam > 200 && beam < 230 ? null : rounded(6 + 2 * Math.sin(beam / 40 + n / 9) + (beam % 170 < 30 ? -3 : 0));
  return envelope("Scan", JSON.stringify({ Frame: n, Ranges: Array.from({ length: 720 }, (_, beam) => range(beam)) }));
}
