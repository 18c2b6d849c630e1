# Plots, drawn with cairo as SVG or PNG.
find_package(PkgConfig REQUIRED)
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo>=1.16 cairo-svg fontconfig)

add_library(glc_report STATIC
    axis.c batches.c canvas.c centers.c chart.c cluster_plot.c components.c dots.c eigen.c geography.c k_distance_plot.c marker.c
    page.c panel.c picture.c scatter.c series.c svg.c sweep_plot.c text.c u_matrix.c
    dendrogram.c heat_map.c)
target_link_libraries(glc_report PUBLIC glc_io glcluster_static PkgConfig::CAIRO PRIVATE m)
