// One image on a canvas, with a line that says what it is or why it cannot be shown.
import type { FoundImage } from "../data/images";
import { checkFile, pixelsOf } from "../data/pixels";
import { reasonOf, visible } from "../data/words";
import { element, fill, notice, setOptions, setText } from "./dom";

/** The user's choice, for messages that name no encoding. */
let preferredEncoding = "";

export class Picture {
  private readonly canvas = element("canvas", { role: "img", "aria-label": "Image" });
  private readonly fault = element("div", "picture-fault");
  private readonly facts = element("span");
  private readonly encodings = element("select", { "aria-label": "Read the pixels as" });
  readonly root = element("div", "picture", this.canvas, this.fault);
  readonly caption = element("div", "caption", this.facts, this.encodings);
  private image: FoundImage | undefined;

  constructor() {
    this.canvas.hidden = this.encodings.hidden = true;
    this.encodings.addEventListener("change", () => {
      preferredEncoding = this.encodings.value;
      if (this.image) void this.show(this.image);
    });
  }

  async show(image: FoundImage): Promise<void> {
    this.image = image;
    try {
      setText(this.facts, visible(await this.draw(image)));
      this.canvas.hidden = false;
      fill(this.fault);
    } catch (error) {
      this.clear();
      fill(this.fault, notice("warning", `This image cannot be shown. ${visible(reasonOf(error))}`));
    }
  }

  clear(): void {
    this.canvas.hidden = this.encodings.hidden = true;
    setText(this.facts, "");
    fill(this.fault);
  }

  private contextOf(width: number, height: number): CanvasRenderingContext2D | null {
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    this.canvas.classList.toggle("coarse", width < 200);
    return this.canvas.getContext("2d");
  }

  /** Returns the words for the caption. */
  private async draw({ layout, read }: FoundImage): Promise<string> {
    const data = read();
    if (layout) {
      const { width, height } = layout;
      const { rgba, encoding, candidates, range } = pixelsOf(data, layout, preferredEncoding);
      this.contextOf(width, height)?.putImageData(new ImageData(rgba, width, height), 0, 0);
      const isGuess = candidates.length > 1;
      this.encodings.hidden = !isGuess;
      setOptions(
        this.encodings,
        candidates.map((name) => [name, `Read as ${name}`]),
      );
      this.encodings.value = encoding;
      return [`${width} × ${height}`, !isGuess && encoding, range].filter(Boolean).join(" · ");
    }
    const file = data instanceof Uint8Array ? data : new Uint8Array(data);
    const format = checkFile(file);
    const bitmap = await createImageBitmap(new Blob([file])).catch(() => undefined);
    if (!bitmap) throw new Error(`It starts as a ${format} file does, but is damaged or cut short.`);
    const { width, height } = bitmap;
    const context = this.contextOf(width, height);
    context?.clearRect(0, 0, width, height);
    context?.drawImage(bitmap, 0, 0);
    bitmap.close();
    this.encodings.hidden = true;
    return `${width} × ${height} · ${format}`;
  }
}
