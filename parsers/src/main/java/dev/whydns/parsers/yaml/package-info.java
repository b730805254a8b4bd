/** Parses YAML and JSON into a tree that keeps its spans. */
package dev.whydns.parsers.yaml;
