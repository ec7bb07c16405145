"""The Intercept Layer's trace: a host call and a device command for each enqueue."""

import random
from pathlib import Path

ROW = '{"ph":"X","pid":5,"tid":%s,"name":"%s","ts":%d.250,"dur":%d.125,"args":{"id":%d}},\n'


def write(path: Path, events: int) -> None:
    rng = random.Random(1)
    with path.open("w") as out:
        out.write('[\n{"ph":"M","name":"clintercept_start_time","pid":5,"tid":0,"args":{}},\n')
        for serial in range(max(1, events // 2)):
            name, ts = f"kernel{rng.randrange(50)}", serial * 40
            out.write(ROW % ("5", f"clEnqueueNDRangeKernel( {name} )", ts, 8, serial))
            out.write(ROW % ("1.1", name, ts + 12, rng.randrange(1, 30), serial))
        out.write('{"ph":"M","name":"clintercept_eof","pid":5,"tid":0}\n]\n')
