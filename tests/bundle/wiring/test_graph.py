"""The Mermaid diagram of a bundle."""

import random
import re

from scanner.bundle.model import Bundle, Reference, Resource, Sanitization
from scanner.bundle.wiring.graph import MAX_CHARACTERS, MAX_EDGES, mermaid


def bundle(actions, links=(), symbols=None):
    return Bundle(
        schema_version=3,
        resources=[
            Resource(address=a, mode="managed", type="t", name="n", actions=does.split(), values={})
            for a, does in actions.items()
        ],
        references=[Reference(source=a, via="v", block_index=-1, ref=b) for a, b in links],
        symbols=symbols or {},
        sanitization=Sanitization(
            profile="standard", sensitive_paths_removed=0, denied_keys_removed=0
        ),
    )


def test_blocks_are_grouped_and_linked_through_symbols():
    actions = {
        'module.a["x.y"].module.b.t.c[0]': "no-op",
        'module.a["x.y"].module.b.t.c[1]': "delete create",
        "module.d.data.t.e": "read",
        "t.web": "create",
    }
    links = [("t.web", "local.x"), ("t.web", "t.absent"), ("t.web", "module.d.data.t.e")]
    symbols = {"local.x": ["local.y"], "local.y": ["local.x", "module.a.module.b.t.c[1]"]}
    assert mermaid(bundle(actions, links, symbols)).splitlines()[:-3] == [
        "flowchart LR",
        '  r0["t.web<br>create"]:::create',
        '  subgraph m0["module.a"]',
        '    subgraph m1["module.b"]',
        '      r1["t.c<br>replace, no-op (2 instances)"]:::replace',
        "    end",
        "  end",
        '  subgraph m2["module.d"]',
        '    r2["data.t.e<br>read"]:::read',
        "  end",
        "  r0 --> r1",
        "  r0 --> r2",
    ]


def test_arrows_agree_with_a_search_from_each_block():
    chance = random.Random(3)
    blocks, names = [f"t.r{n}" for n in range(8)], [f"local.l{n}" for n in range(12)]
    for _ in range(200):
        reads = {
            name: chance.sample(blocks + names, chance.randrange(4)) for name in blocks + names
        }
        expected = set()
        for block in blocks:
            reached = list(reads[block])
            for name in reached:
                reached += [each for each in reads[name] if name in names and each not in reached]
            expected |= {
                (block[-1], each[-1]) for each in reached if each in blocks and each != block
            }
        links = [(block, read) for block in blocks for read in reads[block]]
        symbols = {name: reads[name] for name in names}
        text = mermaid(bundle(dict.fromkeys(blocks, "create"), links, symbols))
        assert set(re.findall(r"r(\d) --> r(\d)", text)) == expected


def test_a_chain_too_long_to_walk_for_each_block_shows_fewer_blocks(monkeypatch):
    chain = {f"local.l{n}": [f"local.l{n + 1}"] for n in range(100)} | {"local.l100": ["t.r0"]}
    actions = {f"t.r{n}": "create" for n in range(200)}
    chained = bundle(actions, [(name, "local.l0") for name in actions], chain)
    assert mermaid(chained).count("--> r0\n") == 199
    monkeypatch.setattr("scanner.bundle.wiring.graph.MAX_STEPS", 1000)
    text = mermaid(chained)
    assert "Showing 10 of 200 resource blocks" in text
    assert text.count("--> r0\n") == 9


def test_endless_nesting_is_folded_into_the_label():
    text = mermaid(bundle({"module.m." * 5000 + "t.a": "create"}))
    assert (text.count("subgraph"), text.count(":::create")) == (20, 1)


def test_labels_stay_text():
    text = mermaid(bundle({'"]\n<b>`_a_b_': "create"}))
    assert '["#34;#93;#10;#60;b#62;#96;#95;a_b#95;<br>create"]' in text


def test_a_large_graph_keeps_the_changes_and_says_what_was_cut():
    names = [f"module.{'m' * 100}{n}.t.{'r' * 100}" for n in range(400)]
    actions = {**dict.fromkeys(names, "no-op"), "t.z": "delete", "t.y": "no-op"}
    links = [("t.z", "t.y"), *((name, "local.all") for name in names)]
    text = mermaid(bundle(actions, links, {"local.all": names[:20]}))
    assert len(text) <= MAX_CHARACTERS
    assert text.count("-->") == MAX_EDGES
    assert f"Showing {text.count(':::')} of 402 resource blocks" in text
    assert "Showing 500 of the" in text
    assert 'r1["t.z<br>delete"]' in text
    assert "r1 --> r0\n" in text


def test_an_empty_plan():
    assert "The plan has no resources." in mermaid(bundle({}))
