/** The rules about what a pod or container has of its own. */
package dev.whydns.rules.container;
