// A process that is killed just as its commit lands.
import { fileStore } from "../../src/index.js";
import { taught } from "./shop.js";

const s = await taught({ store: fileStore(process.argv[2]) });
s.world.onAdd = () => process.kill(process.pid, "SIGKILL");
await s.add("Bob", { key: "k" });
