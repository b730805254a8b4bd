/** Docker's and Podman's containers, the networks that they share, and their Compose projects. */
package dev.whydns.view.container;
