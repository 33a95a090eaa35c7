// Reads a frame in CBOR from standard input, and writes it back with each pixel and depth doubled.
import { readFileSync } from "node:fs";
import { Encoder } from "cbor-x";

// By default cbor-x writes objects in an extension of its own.
const codec = new Encoder({ useRecords: false });
const { Type, Body } = codec.decode(readFileSync(0));
const arrays = [Body.pixels, Body.depth].map((array) => array.constructor.name).join();
const pixels = Uint8Array.from(Body.pixels, (pixel) => pixel * 2);
const depth = Body.depth.map((metres) => metres * 2);
process.stdout.write(codec.encode({ Body: { name: arrays, depth, pixels, serial: Body.serial }, Type }));
