// Finds the images in a message: PNG and JPEG files, and objects with a width, a height and pixels.
import type { Bytes } from "../api";
import { endOfFlatList, itemsOf, membersOf, numbersOf, unquoted, type Path } from "./scan";

export interface Layout {
  width: number;
  height: number;
  /** As ROS names it, or empty. */
  encoding: string;
  /** Bytes in a row, or NaN. */
  step: number;
  isBigEndian: boolean;
}

export interface FoundImage {
  path: Path;
  /** A file has none. */
  layout?: Layout;
  /** Throws if the text is not base64. Only a list gives numbers. */
  read: () => Bytes | Float64Array;
}

const limits = { images: 4, depth: 8, itemsOfList: 8, values: 2000 };
const pixelKeys = ["data", "pixels", "pixeldata", "imagedata", "bytes"];
const fileInText = /^"(data:image\/(png|jpeg);base64,)?(iVBORw0KGg|\\?\/9j\\?\/)/;
const fileInList = /^\[(137,80,78,71|255,216,255),/;

export function isImageFile(bytes: Uint8Array): boolean {
  return fileInList.test(`[${bytes.subarray(0, 5).join()}`);
}

function fromBase64(text: string): Bytes {
  const { fromBase64: native } = Uint8Array as { fromBase64?: (text: string) => Bytes };
  try {
    // Browsers have had this since 2025, and it is several times as fast.
    if (native) return native(text);
    const characters = atob(text);
    return new Uint8Array(characters.length).map((_, index) => characters.charCodeAt(index));
  } catch {
    throw new Error("Its pixels are not in base64.");
  }
}

function readerOf(text: string, decoded: Bytes | undefined): FoundImage["read"] {
  return () => {
    if (text.startsWith("[")) return numbersOf(text);
    const [, from, to] = /…(\d+)-(\d+)"$/.exec(text.slice(-32)) ?? [];
    return decoded && to
      ? decoded.subarray(Number(from), Number(to))
      : fromBase64(unquoted(text).replace(/^data:.*?,/, ""));
  };
}

/** Keys may be in any case, as Unreal's and ROS's differ. */
function imageOf(members: Map<string, string>, path: Path, decoded: Bytes | undefined): FoundImage | undefined {
  const fields = new Map([...members].map(([key, text]) => [key.toLowerCase().replaceAll("_", ""), text]));
  const data = pixelKeys.map((key) => fields.get(key)).find(Boolean);
  const [width, height] = [Number(fields.get("width")), Number(fields.get("height"))];
  if (!data || !(Number.isInteger(width) && Number.isInteger(height) && width > 0 && height > 0)) return undefined;
  if (data.length <= 2 || (!data.startsWith('"') && endOfFlatList(data, 0) === undefined)) return undefined;
  const name = fields.get("encoding") ?? fields.get("format") ?? fields.get("pixelformat");
  const encoding = name?.startsWith('"') ? unquoted(name) : "";
  // Pixels may start as a JPEG file does, but a file is not given a ROS encoding.
  if (fileInText.test(data) || fileInList.test(data)) {
    if (!/^(rgb|bgr|mono|\d+[usf]c)/i.test(encoding) || /png|jpe?g/i.test(encoding))
      return { path, read: readerOf(data, decoded) };
  }
  const isBigEndian = /^(1|true)$/.test(fields.get("isbigendian") ?? "");
  return {
    path,
    layout: { width, height, encoding, step: Number(fields.get("step")), isBigEndian },
    read: readerOf(data, decoded),
  };
}

/** If `json` is abridged, what is found can be read only with the bytes that the server `decoded` from it. */
export function findImages(json: string, decoded?: Bytes): FoundImage[] {
  const found: FoundImage[] = [];
  let values = 0;
  const search = (text: string, path: Path): void => {
    if (found.length === limits.images || path.length > limits.depth || ++values > limits.values) return;
    const members = membersOf(text);
    const isFile = fileInText.test(text) || fileInList.test(text);
    const image = isFile
      ? { path, read: readerOf(text, decoded) }
      : members.size > 2
        ? imageOf(members, path, decoded)
        : undefined;
    if (image) found.push(image);
    else if (/^\[["{]/.test(text)) itemsOf(text, limits.itemsOfList).forEach((item, n) => search(item, [...path, n]));
    else for (const [key, child] of members) if (/^["[{]/.test(child)) search(child, [...path, key]);
  };
  search(json, []);
  return found;
}
