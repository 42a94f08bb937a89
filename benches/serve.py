"""Times `serve` through the manual's Python client, and watches its memory. For Linux.

Usage: PATH=target/release:$PATH python3 benches/serve.py [BATTLES]
"""

import random
import sys
import time
from pathlib import Path

page = (Path(__file__).parent.parent / "docs/serve.md").read_text()
client = {"__name__": "client"}
exec(page.split("file=client.py\n")[1].split("```")[0], client)
codemon = client["Codemon"]()
call, dice = codemon.call, random.Random(1)
monsters = [item["name"] for item in call("list") if item["kind"] == "monsters"]
print("with orjson" if "orjson" in sys.modules else "with the standard library")


def choose(view):
    return int(dice.random() * len(view["decision"]["choices"]))


def play(one, two, most_choices=10_000, **params):
    view, made = call("start", one=one, two=two, seed=dice.randrange(10**9), **params), 0
    while view["decision"] and made < most_choices:
        view = call("choose", battle=view["battle"], choice=choose(view))
        made += 1
    call("close", battle=view["battle"])
    return made


def play_together(count):
    pairs = [dice.sample(monsters, 2) for _ in range(count)]
    views, made = [call("start", one=one, two=two, seed=dice.randrange(10**9)) for one, two in pairs], 0
    battles = [view["battle"] for view in views]
    while views := [view for view in views if view["decision"]]:
        choices = [[view["battle"], choose(view)] for view in views]
        batch = [{"jsonrpc": "2.0", "id": params[0], "method": "choose", "params": params} for params in choices]
        views = [response["result"] for response in codemon.send(batch)]
        made += len(views)
    for battle in battles:
        call("close", battle=battle)
    return made


def megabytes():
    return int(Path(f"/proc/{codemon.server.pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


for name, battle in {
    "any two monsters": lambda: play(*dice.sample(monsters, 2)),
    "the same without events": lambda: play(*dice.sample(monsters, 2), events=False),
    "the same with events, ten battles to a batch": lambda: play_together(10),
    "a party against a boss": lambda: play("Toolchain", "Codebase"),
    "doubles in rounds": lambda: play("Frontenders", "Backenders", rules="rounds"),
}.items():
    started, choices = time.perf_counter(), 0
    while choices < 30_000:
        choices += battle()
    print(f"{name}: {choices / (time.perf_counter() - started):,.0f} choices a second, with `start` and `close`")

battles = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
for count in range(1, battles + 1):
    play(*dice.sample(monsters, 2), most_choices=2)
    if count % (battles // 5) == 0:
        print(f"after {count:,} more battles: {megabytes():.1f} MB")
