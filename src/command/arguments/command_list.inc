/* Every command, once, in the order and under the headings that --help lists them. COMMAND(name)
 * stands for the `name_command` that the command's own file defines. */
#ifndef HEADING
#define HEADING(title)
#endif

HEADING("Split a table into k clusters")
COMMAND(kmeans)
COMMAND(gmm)
COMMAND(fcm)
COMMAND(kmedoids)
COMMAND(kcenters)
COMMAND(som)
COMMAND(hac)

HEADING("Let the data decide how many clusters there are")
COMMAND(dbscan)
COMMAND(hdbscan)
COMMAND(cast)

HEADING("Work on texts and on streams")
COMMAND(documents)
COMMAND(stream)
COMMAND(join)

HEADING("Use and judge clusters")
COMMAND(predict)
COMMAND(score)
COMMAND(neighbors)

HEADING("Prepare data")
COMMAND(convert)
COMMAND(generate)

HEADING("Check and measure this machine")
COMMAND(devices)
COMMAND(verify)
COMMAND(bench)
COMMAND(compare)

HEADING("Learn")
COMMAND(help)
COMMAND(explain)
COMMAND(reproduce)

#undef HEADING
