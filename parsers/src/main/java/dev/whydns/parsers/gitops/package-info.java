/** Documents that stand for other objects: releases of the CoreDNS chart, and Talos's settings. */
package dev.whydns.parsers.gitops;
