import java.awt.FlowLayout;
import javax.swing.*;

/** A Swing form that prints what its handlers see. */
public class Form {
  public static void main(String[] args) {
    SwingUtilities.invokeLater(() -> {
      JFrame frame = new JFrame("Swing form");
      frame.setLayout(new FlowLayout());
      JTextField name = new JTextField(12);
      JLabel label = new JLabel("Name");
      label.setLabelFor(name);
      JCheckBox loud = new JCheckBox("Loud");
      JButton greet = new JButton("Greet");
      greet.addActionListener(event -> System.out.println("hello " + name.getText() + " " + loud.isSelected()));
      for (JComponent part : new JComponent[] {label, name, loud, greet}) frame.add(part);
      frame.pack();
      frame.setLocation(200, 150);
      frame.setVisible(true);
    });
  }
}
