/** One kernel, and the typed steps of a query that crosses its routes and firewalls. */
package dev.whydns.view.kernel;
