"""YAML as nodes rather than values: they keep line numbers and repeated names, and read 1961 or "no" as text."""

import yaml


def mapping(node: yaml.Node, example: str = "suez: [frus1955-57v15, frus1955-57v17]") -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        raise fault(node, f"expected lines such as {example}")
    fields: dict[str, yaml.Node] = {}
    for key, value in node.value:
        if (name := text_of(key).lower()) in fields:
            raise fault(key, f"{name} is given twice")
        fields[name] = value
    return fields


def items(node: yaml.Node) -> list[yaml.Node]:
    return [item for item in (node.value if isinstance(node, yaml.SequenceNode) else [node]) if item.value]


def text_of(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise fault(node, "expected a name here, not a list")
    return node.value.strip()


def fault(node: yaml.Node, cause: str) -> ValueError:
    return ValueError(f"line {node.start_mark.line + 1}: {cause}.")
