package dev.whydns.simulation.coredns;

import dev.whydns.coredns.Directive;
import dev.whydns.net.DomainName;
import dev.whydns.view.coredns.PluginInterest;

/** A plugin that would take a name if the query reached it. */
record Interest(Directive plugin, DomainName zone, boolean holds) implements PluginInterest {}
