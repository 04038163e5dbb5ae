import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** Spark jobs with different data shapes, for measuring advice. Arguments: job, size, passes. */
public class Jobs {
  static JavaSparkContext context;

  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    context = new JavaSparkContext(spark.sparkContext());
    int size = Integer.parseInt(args[1]), passes = Integer.parseInt(args[2]);
    slices(8).count(); // Waits for the executors, so that their start is not timed.
    long began = System.nanoTime();
    switch (args[0]) {
      case "visits": visits(size, passes); break;
      case "vectors": vectors(size, passes); break;
      case "join": join(size); break;
      case "window": window(spark, size); break;
      case "tiles": tiles(size, passes); break;
      case "index": index(size, passes); break;
      case "ranks": ranks(size, passes); break;
      case "graph": graph(size, passes); break;
      default: throw new IllegalArgumentException(args[0]);
    }
    try (PrintWriter result = new PrintWriter(System.getenv("LAB_RESULT"))) {
      result.printf("{\"job_s\": %s}%n", (System.nanoTime() - began) / 1e9);
    }
    spark.stop();
  }

  static JavaRDD<Integer> slices(int count) {
    return context.parallelize(IntStream.range(0, count).boxed().collect(Collectors.toList()), count);
  }

  static <T> JavaRDD<T> generate(int rows, int partitions, Function<SplittableRandom, T> row) {
    return slices(partitions).flatMap(slice -> new Iterator<T>() {
      final SplittableRandom random = new SplittableRandom(slice);
      int left = rows / partitions;

      public boolean hasNext() { return left > 0; }

      public T next() {
        left--;
        try { return row.call(random); } catch (Exception e) { throw new IllegalStateException(e); }
      }
    });
  }

  /** The argument of persist(), which an advised run edits. */
  static StorageLevel level() {
    return StorageLevel.fromString(context.getConf().get("spark.lab.storageLevel", "MEMORY_ONLY"));
  }

  /** Parsed text: a map of strings for each row, costly to build. */
  static void visits(int rows, int passes) {
    JavaRDD<Map<String, String>> visits = generate(rows, 40, random -> {
      String query = String.format("user=u%d&page=p%d&ref=r%d&ms=%d",
          random.nextInt(90_000), random.nextInt(700), random.nextInt(40), random.nextInt(9000));
      Map<String, String> fields = new HashMap<>();
      for (String pair : query.split("&")) fields.put(pair.split("=")[0], pair.split("=")[1]);
      return fields;
    }).persist(level());
    for (int pass = 0; pass < passes; pass++) visits.filter(v -> v.get("ms").length() > 3).count();
  }

  /** Primitive arrays, which serializing does not shrink. */
  static void vectors(int rows, int passes) {
    JavaRDD<double[]> vectors = generate(rows, 32, random -> {
      double[] vector = new double[128];
      for (int i = 0; i < vector.length; i++) vector[i] = Math.log(1 + random.nextDouble()) * Math.sin(i);
      return vector;
    }).persist(level());
    for (int pass = 0; pass < passes; pass++) vectors.map(v -> v[3] * v[77]).reduce(Double::sum);
  }

  static void join(int rows) {
    JavaPairRDD<String, String> left = generate(rows, 12, r -> r.nextInt(rows))
        .mapToPair(n -> new Tuple2<>("key-" + n, "left-" + n * 31L));
    JavaPairRDD<String, Long> right = generate(rows, 12, r -> r.split().nextInt(rows))
        .mapToPair(n -> new Tuple2<>("key-" + n, n * 7L));
    left.join(right).count();
  }

  static void window(SparkSession spark, int rows) {
    spark.range(0, rows, 1, 16).selectExpr("id % 100000 AS k", "rand(2) AS v", "repeat(string(id), 8) AS text")
        .selectExpr("text", "rank() OVER (PARTITION BY k ORDER BY v) AS place")
        .selectExpr("max(length(text) + place)").collectAsList();
  }

  /** Large reference arrays that die young. */
  static void tiles(int count, int passes) {
    slices(passes).map(slice -> {
      String[][] recent = new String[12][];
      for (int i = 0; i < count; i++) {
        recent[i % recent.length] = new String[600_000];
        recent[i % recent.length][i] = "tile" + i;
      }
      return recent.length;
    }).count();
  }

  /** Each task builds a sorted index and holds it until it ends. */
  static void index(int entries, int passes) {
    slices(passes).map(slice -> {
      TreeMap<Integer, String> index = new TreeMap<>();
      for (int i = 0; i < entries; i++) index.put(i, "document-" + (i * 31L + slice));
      return index.lastKey();
    }).count();
  }

  /** Adjacency lists of boxed numbers. */
  static void graph(int nodes, int passes) {
    JavaRDD<List<Long>> edges = generate(nodes, 36, random -> {
      List<Long> neighbours = new ArrayList<>();
      for (int i = 8 + random.nextInt(16); i > 0; i--) neighbours.add(random.nextLong(1000, 5_000_000));
      return neighbours;
    }).persist(level());
    for (int pass = 0; pass < passes; pass++) {
      edges.map(e -> e.stream().map(n -> "n" + n).distinct().count()).reduce(Long::sum);
    }
  }

  /** Each task sorts one window of keys after another in a tree, so there is no large array. */
  static void ranks(int keys, int tasks) {
    slices(tasks).map(slice -> {
      long total = 0;
      for (int window = 0; window < 12; window++) {
        TreeMap<Long, String[]> sorted = new TreeMap<>();
        for (long key = 0; key < keys; key++) sorted.put(key, new String[] {"w" + window, "k" + key});
        total += sorted.lastEntry().getValue()[1].length();
      }
      return total;
    }).count();
  }
}
