"""The hooks and servers in a skill's or an agent's own frontmatter."""

from catalog_plugin.client import fields
from catalog_plugin.client.programs import Declarations
from catalog_plugin.scan.naming import Named


def declared_by(file: Named) -> Declarations:
    source, is_agent = file.source, file.kind == "agent"
    declared = Declarations(source.path, lambda trail: source.line_of(str(trail[0])))
    if is_agent and file.own_plugin:
        return declared  # Claude Code ignores both there
    declared.read_hooks(source.fields.get("hooks"), ("hooks",), "none of its hooks runs")
    servers = source.fields.get("mcpServers") if is_agent else None
    # An item that is only a name refers to a server of the conversation.
    for item in servers if isinstance(servers, list) else [servers]:
        declared.read_servers(fields.mapping(item), ("mcpServers",))
    return declared
