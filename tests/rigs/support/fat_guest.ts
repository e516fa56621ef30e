// The scenarios as they run inside `fatvm`, whose kernel has mounted FAT32 at /vfat.

import { FAT_SCENARIOS } from "./fat_scenarios.ts";
import { homeOn } from "./rigs.ts";

for (const [name, scenario] of Object.entries(FAT_SCENARIOS)) {
  Deno.test(name, async () => {
    using home = homeOn("/vfat");
    await scenario(home);
  });
}
