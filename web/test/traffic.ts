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
