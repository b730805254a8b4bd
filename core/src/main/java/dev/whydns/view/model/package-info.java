/** What the view asks of the simulation, which lives in a later module. */
package dev.whydns.view.model;
